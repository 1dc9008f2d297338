/** Lets `work` use the moment between SIGTERM and SIGKILL, in place of dying at once. */
export async function outlastingStop<Result>(
  work: (isStopped: () => boolean) => Promise<Result>,
): Promise<Result> {
  let isStopped = false;
  const noteStop = () => {
    isStopped = true;
  };
  process.on('SIGTERM', noteStop);
  try {
    return await work(() => isStopped);
  } finally {
    process.off('SIGTERM', noteStop);
  }
}
