// A launchd agent that keeps the daemon running.

import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DomUtils, parseDocument } from 'htmlparser2';
import { escapeMarkup } from '../../rules/wording.ts';
import { isOwnFile, readOwnFile, writeOwnFile } from './definition-file.ts';
import { attempt, type Environment, type Launch, launchOf, MARK, type Manager, run } from './manager.ts';

const LABEL = 'local.daybell';
// Together, the pauses last longer than the 20 seconds that launchd gives a job to stop.
const PAUSE = 250;
const MOST_PAUSES = 100;

const path = () => join(homedir(), 'Library', 'LaunchAgents', `${LABEL}.plist`);
const domain = () => `gui/${process.getuid?.()}`;
const target = () => `${domain()}/${LABEL}`;
const isLoaded = () => attempt(['launchctl', 'print', target()]).ok;

const string = (text: string) => `<string>${escapeMarkup(text)}</string>`;

function variables(environment: Environment): string {
  const keys = Object.entries(environment).map(([name, value]) => `    <key>${name}</key>${string(value)}\n`);
  return keys.length > 0 ? `  <key>EnvironmentVariables</key>\n  <dict>\n${keys.join('')}  </dict>\n` : '';
}

function read(): Launch | undefined {
  const text = readOwnFile(path());
  if (!text) return undefined;
  const { getElementsByTagName, nextElementSibling, textContent } = DomUtils;
  const keys = getElementsByTagName('key', parseDocument(text, { xmlMode: true }));
  const itemsOf = (name: string, tag: string) => {
    const key = keys.find((candidate) => textContent(candidate) === name);
    return getElementsByTagName(tag, (key && nextElementSibling(key)) ?? []);
  };
  return launchOf(
    itemsOf('ProgramArguments', 'string').map(textContent),
    itemsOf('EnvironmentVariables', 'key').map(
      (key) => `${textContent(key)}=${textContent(nextElementSibling(key) ?? [])}`,
    ),
  );
}

async function unload(): Promise<void> {
  if (!isLoaded()) return;
  const { reason } = attempt(['launchctl', 'bootout', target()]);
  // bootout returns before the job has ended, and until then the label cannot be loaded again.
  for (let pauses = 0; isLoaded(); pauses++) {
    if (pauses === MOST_PAUSES)
      throw new Error(`${LABEL} is still loaded after \`launchctl bootout\` (${reason}). Try again.`);
    await sleep(PAUSE);
  }
}

export const launchd: Manager = {
  path,
  read,

  text: ({ node, program, home, log, environment }) => `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- ${MARK} -->
<plist version="1.0">
<dict>
  <key>Label</key>
  ${string(LABEL)}
  <key>ProgramArguments</key>
  <array>
    ${[...node, program, 'start', '--home', home].map(string).join('\n    ')}
  </array>
${variables(environment)}  <key>RunAtLoad</key>
  <true/>
  <key>KeepAlive</key>
  <dict>
    <key>SuccessfulExit</key>
    <false/>
  </dict>
  <key>ThrottleInterval</key>
  <integer>30</integer>
  <key>StandardOutPath</key>
  ${string(log)}
  <key>StandardErrorPath</key>
  ${string(log)}
</dict>
</plist>
`,

  notes: ({ log }) => [`It starts when you log in. Its output goes to ${log}.`],

  async install(text) {
    writeOwnFile(path(), text);
    await unload();
    // launchd remembers a label that was once disabled, and will not load it.
    run(['launchctl', 'enable', target()]);
    run(['launchctl', 'bootstrap', domain(), path()]);
  },

  async uninstall() {
    if (!isOwnFile(path())) return false;
    await unload();
    rmSync(path());
    return true;
  },
};
