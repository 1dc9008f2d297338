// One line in the owner's crontab, which ticks every minute.
import { dirname } from 'node:path';
import { UsageError } from '../../rules/errors.ts';
import { attempt, type Launch, launchOf, MARK, type Manager, type Plan, run } from './manager.ts';

// Some crons refuse a longer command, and others cut it short in silence.
const LONGEST_LINE = 990;

// cron reads the line before the shell does. It ends the command at a bare %, and may halve two
// backslashes in a row. These forms mean the same to the shell whether or not cron does either.
const ESCAPES: Record<string, string> = { "'": "'\\''", '%': "'\\%'", '\\': "\\''" };

function word(text: string): string {
  return `'${text.replace(/['%\\]/g, (character) => ESCAPES[character] ?? character)}'`;
}

function text({ node, program, home, log, environment }: Plan): string {
  // cron's environment does not say where the desktop takes notifications.
  const bus =
    process.platform === 'linux'
      ? `DBUS_SESSION_BUS_ADDRESS=unix:path=/run/user/${process.getuid?.()}/bus `
      : '';
  const variables = Object.entries(environment).map(([name, value]) => `${name}=${word(value)} `);
  const command = [...node, program].map(word).join(' ');
  const tick = `${bus}${variables.join('')}${command} tick --home ${word(home)} 2>>${word(log)}`;
  // cron mails any output, even the shell's complaint that the log cannot be opened.
  const line = `* * * * * exec >/dev/null 2>&1; mkdir -p ${word(dirname(log))}; ${tick} # ${MARK}\n`;
  if (Buffer.byteLength(line) > LONGEST_LINE) {
    throw new UsageError(
      `The crontab line would be longer than the limit of ${LONGEST_LINE} bytes. Use shorter paths, or another --kind.`,
    );
  }
  return line;
}

/** Each line keeps its line break. They are read as Latin-1, which keeps every byte as it is. */
function readLines(): string[] {
  const { ok, stdout, reason } = attempt(['crontab', '-l']);
  if (ok) return stdout.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
  if (/^(crontab: )?no crontab for /i.test(reason)) return [];
  throw new Error(
    `The crontab could not be read, so it was left alone: ${reason}. Fix that, or choose another --kind.`,
  );
}

function writeLines(lines: readonly string[]): void {
  run(['crontab', '-'], Buffer.from(lines.join(''), 'latin1'));
}

const isOwn = (line: string) => line.trimEnd().endsWith(` # ${MARK}`);

function read(): Launch | undefined {
  // Where there is no cron, or this user may not use it, nothing can have been installed.
  const { ok, stdout } = attempt(['crontab', '-l']);
  const line = ok && String(stdout).split('\n').find(isOwn);
  if (!line) return undefined;
  const all = line.match(/('[^']*'|\\.|[^\s'\\])+/g) ?? [];
  const tick = all.slice(all.findLastIndex((text) => text.endsWith(';')) + 1);
  const firstWord = tick.findIndex((text) => !/^\w+=/.test(text));
  const words = tick.map((text) => text.replace(/'([^']*)'|\\(.)/g, '$1$2'));
  return launchOf(words.slice(firstWord), words.slice(0, firstWord));
}

export const cron: Manager = {
  path: () => 'crontab',
  read,
  text,
  notes: ({ log }) => [`It runs every minute while cron itself is running. Its errors go to ${log}.`],

  async install(line) {
    const lines = readLines();
    const own = Buffer.from(line).toString('latin1');
    if (lines.filter(isOwn).join('') === own) return;
    const others = lines.filter((other) => !isOwn(other));
    const gap = others.at(-1)?.endsWith('\n') === false ? '\n' : '';
    writeLines([...others, gap, own]);
  },

  async uninstall() {
    const lines = readLines();
    if (!lines.some(isOwn)) return false;
    writeLines(lines.filter((line) => !isOwn(line)));
    return true;
  },
};
