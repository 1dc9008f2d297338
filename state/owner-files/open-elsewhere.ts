import { constants, lstatSync, readdirSync, readlinkSync } from 'node:fs';

/** A process may end at any moment, and another user's cannot be seen. */
function orNothing<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** Whether a program has the file open for writing. Only Linux can tell, so elsewhere it is false. */
export function isOpenForWriting(realPath: string): boolean {
  const processes = orNothing(() => readdirSync('/proc'))?.filter((name) => /^\d+$/.test(name)) ?? [];
  return processes.some((id) =>
    orNothing(() => readdirSync(`/proc/${id}/fd`))?.some((descriptor) => {
      const link = `/proc/${id}/fd/${descriptor}`;
      return orNothing(() => readlinkSync(link) === realPath && lstatSync(link).mode & constants.S_IWUSR);
    }),
  );
}
