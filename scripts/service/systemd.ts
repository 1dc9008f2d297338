// A systemd user unit that keeps the daemon running.
import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { isOwnFile, readOwnFile, writeOwnFile } from './definition-file.ts';
import { attempt, type Launch, launchOf, MARK, type Manager, type Plan, run } from './manager.ts';

const UNIT = 'daybell.service';

const systemctl = (...args: string[]) => run(['systemctl', '--user', ...args]);

export function userManagerAnswers(): boolean {
  return attempt(['systemctl', '--user', 'show-environment']).ok;
}

/** Even inside quotes, % starts a specifier. */
function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('%', '%%')}"`;
}

/** In a command, $ also starts a variable. */
const word = (text: string) => quoted(text).replace(/\$/g, '$&$&');

/** systemd allows no quote or backslash in the path of the program itself, and leaves its $$ doubled. */
function executable(path: string): string {
  return /["'\\$]/.test(path) ? `/usr/bin/env ${word(path)}` : word(path);
}

function path(): string {
  const { XDG_CONFIG_HOME = '' } = process.env;
  const config = isAbsolute(XDG_CONFIG_HOME) ? XDG_CONFIG_HOME : join(homedir(), '.config');
  return join(config, 'systemd', 'user', UNIT);
}

function startLines({ node: [file = '', ...rest], program, home, environment }: Plan): string {
  const command = [executable(file), ...[...rest, program].map(word), 'start --home', word(home)];
  const variables = Object.entries(environment).map(([name, value]) => quoted(`${name}=${value}`));
  return [`ExecStart=${command.join(' ')}`, ...variables.map((text) => `Environment=${text}`)].join('\n');
}

function read(): Launch | undefined {
  const lines = readOwnFile(path())?.split('\n');
  if (!lines) return undefined;
  const wordsOf = (key: string) =>
    lines
      .flatMap((line) => (line.startsWith(key) && line.slice(key.length).match(/"(\\.|[^"\\])*"|\S+/g)) || [])
      .map((text) => text.replace(/^"|"$/g, '').replace(/\\(.)|(%)%/g, '$1$2'));
  const command = wordsOf('ExecStart=').map((text) => text.replace(/\$\$/g, '$'));
  return launchOf(command, wordsOf('Environment='));
}

export const systemd: Manager = {
  path,
  read,

  text: (plan) => `# ${MARK}
[Unit]
Description=Daybell

[Service]
${startLines(plan)}
Restart=on-failure
RestartSec=30
# The daemon stops its own children.
KillMode=mixed
SyslogIdentifier=daybell

[Install]
WantedBy=default.target
`,

  notes: () => [
    'It starts when you log in. To start it at boot and keep it after you log out, run `loginctl enable-linger`.',
    'To read its output, run `journalctl --user -u daybell`.',
  ],

  async install(text) {
    writeOwnFile(path(), text);
    systemctl('daemon-reload');
    systemctl('enable', UNIT);
    // Unlike start, this also replaces a daemon that runs with older paths or code.
    systemctl('restart', UNIT);
  },

  async uninstall() {
    if (!isOwnFile(path())) return false;
    systemctl('disable', '--now', UNIT);
    rmSync(path());
    systemctl('daemon-reload');
    return true;
  },
};
