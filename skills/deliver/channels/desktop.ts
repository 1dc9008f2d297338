// Shows a notification on this machine's desktop. No shell is involved, and the text is never code.

import { promisify } from 'node:util';
import { codeOf } from '../../../rules/errors.ts';
import { SECOND } from '../../../rules/time.ts';
import { escapeMarkup, quote } from '../../../rules/wording.ts';
import type { ChannelOptions } from '../../../state/config/services.ts';
import { ServiceError } from '../../_kit/service-error.ts';
import type { OpenChannel } from '../channel.ts';
import { splitIntoNotifications, titleOf, utf16Units } from './split.ts';

const TIME_LIMIT = 10 * SECOND;
// Desktops state no limit, but cut a long notification short.
const LIMIT = utf16Units(1000);

interface Notifier {
  program: string;
  whenMissing: string;
  toShow(title: string, text: string): string[];
  toProbe: string[];
}

const LINUX: Notifier = {
  program: 'notify-send',
  whenMissing: 'Install libnotify-bin, or your system’s libnotify package',
  // notify-send expands backslash escapes in the body, and the desktop then reads it as markup.
  toShow: (title, text) => ['--app-name=Daybell', '--', title, escapeMarkup(text).replaceAll('\\', '\\\\')],
  toProbe: ['--version'],
};

const SCRIPT = [
  'on run argv',
  'display notification (item 2 of argv) with title (item 1 of argv)',
  'end run',
];

const MACOS: Notifier = {
  program: 'osascript',
  whenMissing: 'Put /usr/bin on the PATH',
  toShow: (title, text) => [...SCRIPT.flatMap((line) => ['-e', line]), '--', title, text],
  toProbe: ['-e', 'return'],
};

export const open: OpenChannel<ChannelOptions['desktop']> = (_options, secrets) => {
  const { program, whenMissing, toShow, toProbe } = process.platform === 'darwin' ? MACOS : LINUX;

  function errorOf(error: unknown): ServiceError {
    const { killed, stderr = '' } = error as { killed?: boolean; stderr?: string };
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'EACCES')
      return new ServiceError(`${program} was not found, or may not be run. ${whenMissing}`, 'refused');
    if (killed)
      return new ServiceError(`${program} did not end within ${TIME_LIMIT / SECOND} seconds`, 'passing');
    // Passing, because there is no session bus until the owner logs in.
    const said = stderr.trim() && `, saying ${quote(secrets.redact(stderr))}`;
    return new ServiceError(`${program} failed${said}. Log in to this machine’s desktop`, 'passing');
  }

  async function run(args: string[]): Promise<void> {
    const { execFile } = await import('node:child_process');
    // Cron gives no address for the session bus, which is then looked for in this folder.
    const env = { XDG_RUNTIME_DIR: `/run/user/${process.getuid?.()}`, ...process.env };
    try {
      await promisify(execFile)(program, args, { env, timeout: TIME_LIMIT, killSignal: 'SIGKILL' });
    } catch (error) {
      throw errorOf(error);
    }
  }

  return {
    split: (text) => splitIntoNotifications(text, LIMIT),
    // An argument cannot hold a NUL.
    send: (part) => run(toShow(titleOf(part), part.text.replaceAll('\0', ' '))),
    async probe() {
      await run(toProbe);
      return `${program} runs; only a message can show that a desktop is listening`;
    },
  };
};
