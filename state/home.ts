import { join, resolve } from 'node:path';

function layOut(home: string) {
  return {
    config: join(home, 'config.yaml'),
    secrets: join(home, 'secrets.env'),
    secretsSeen: join(home, 'secrets.seen'),
    calendars: join(home, 'calendars'),
    todo: join(home, 'todo.txt'),
    memory: join(home, 'memory'),
    /** One lock covers the whole memory folder. */
    memoryLock: join(home, 'memory', 'logs'),
    backup: join(home, 'backup'),
    replaced: join(home, 'replaced'),
    state: join(home, 'state'),
    lastGood: join(home, 'state', 'last-good'),
    damaged: join(home, 'state', 'damaged'),
    logs: join(home, 'logs'),
    copies: join(home, 'cache'),
  };
}

let last: { home: string; paths: Readonly<ReturnType<typeof layOut>> } | undefined;

/** Where everything lives inside a home. Remembered, since a tick asks dozens of times. */
export function homePaths(home: string) {
  if (last?.home !== home) last = { home, paths: layOut(home) };
  return last.paths;
}

/** A path as the owner writes it: from the home, or from "~". */
export function resolveSource(home: string, file: string): string {
  return resolve(
    home,
    file.replace(/^~(?=\/|$)/, () => process.getBuiltinModule('node:os').homedir()),
  );
}

export const PRIVATE_FOLDER = { recursive: true, mode: 0o700 } as const;
export const PRIVATE_FILE = 0o600;
