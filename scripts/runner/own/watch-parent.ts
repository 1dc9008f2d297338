import { Worker } from 'node:worker_threads';

/** Ends this process's group once the runner is gone. A thread does it, since the owner's code may never yield. */
export function endWithParent(): void {
  const watch = `setInterval(() => process.ppid === ${process.ppid} || process.kill(-process.pid, 'SIGKILL'), 500)`;
  new Worker(watch, { eval: true }).unref();
}
