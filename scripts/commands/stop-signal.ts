/** Aborts on SIGTERM or SIGINT, in place of dying at once, and when the daemon that started this process is gone. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  // These stay registered: the lock library ends the process if it finds itself the only listener.
  for (const event of ['SIGTERM', 'SIGINT', 'disconnect']) process.on(event, () => controller.abort());
  process.channel?.unref();
  return controller.signal;
}
