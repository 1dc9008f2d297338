import { chmodSync } from 'node:fs';
import t from 'tap';
import { open } from '../../../skills/deliver/channels/desktop.ts';
import { Secrets } from '../../../state/secrets.ts';
import { NEEDS_DESKTOP, startDesktop } from '../../support/desktop.ts';
import { makeFolder } from '../../support/home.ts';

const RECORD = String.raw`printf '%s\0' "$@" >> "$PATH/calls"; printf '\1' >> "$PATH/calls"`;
const AWKWARD = '--help <b>Q1 & "Q2" C:\\new $(date)\n" & beep & "';

function openDesktop(t) {
  const channel = open({}, new Secrets(makeFolder(t).path));
  const deliver = async (whole) => {
    const parts = channel.split(whole);
    for (const [index, text] of parts.entries()) await channel.send({ text, index, count: parts.length }, {});
  };
  return { channel, deliver };
}

/** The folder is the whole PATH, so no real notifier can be reached. */
function setUp(t, programs, platform = 'linux') {
  const folder = makeFolder(t, { calls: '' });
  for (const [name, script] of Object.entries(programs)) {
    folder.write(name, `#!/bin/sh\n${script}\n`);
    chmodSync(folder.file(name), 0o755);
  }
  const { PATH } = process.env;
  process.env.PATH = folder.path;
  t.teardown(() => Object.assign(process.env, { PATH }));
  t.intercept(process, 'platform', { value: platform });
  const calls = () =>
    folder
      .read('calls')
      .split('\0\x01')
      .slice(0, -1)
      .map((call) => call.split('\0'));
  return { ...openDesktop(t), calls };
}

t.test('with dunst', NEEDS_DESKTOP, async (t) => {
  const desktop = await startDesktop(t);
  const { channel, deliver } = openDesktop(t);

  t.match(await channel.probe(), /^notify-send runs/);
  await deliver(`${AWKWARD}\0!`);
  const body = '--help &lt;b&gt;Q1 &amp; "Q2" C:\\new $(date)\n" &amp; beep &amp; " !';
  t.same(
    await desktop.shown(),
    [{ appname: 'Daybell', summary: 'Daybell', body }],
    'a probe shows nothing, and text is no option, markup or escape',
  );

  const text = Array.from({ length: 300 }, (_, index) => `• Task 😀 ${index}`.padEnd(30, '.')).join('\n');
  await deliver(text);
  const parts = (await desktop.shown()).slice(1);
  t.equal(
    parts.map(({ body }) => body).join('\n'),
    text,
    'a brief of 9,000 characters is whole and in order',
  );
  t.equal(parts.at(-1).summary, 'Daybell (10/10)');

  await desktop.logOut();
  await t.rejects(deliver('Hello'), { fault: 'passing', message: /^notify-send failed, saying .*Log in/ });
});

t.test('osascript is given the text as an argument, outside its script', async (t) => {
  const { deliver, calls } = setUp(t, { osascript: RECORD }, 'darwin');
  await deliver(AWKWARD);
  t.same(calls()[0].slice(-3), ['--', 'Daybell', AWKWARD]);
  t.notMatch(calls()[0].slice(0, -3).join(), /Q1/);
});

t.test('under cron, the notifier is told where the session bus usually is', async (t) => {
  const { deliver, calls } = setUp(t, { 'notify-send': `set -- "$XDG_RUNTIME_DIR"; ${RECORD}` });
  const { XDG_RUNTIME_DIR } = process.env;
  delete process.env.XDG_RUNTIME_DIR;
  t.teardown(() => XDG_RUNTIME_DIR && Object.assign(process.env, { XDG_RUNTIME_DIR }));
  await deliver('Hello');
  t.same(calls(), [[`/run/user/${process.getuid()}`]]);
});

t.test('a missing program is a refusal that names the package', async (t) => {
  await t.rejects(setUp(t, {}).deliver('Hello'), { fault: 'refused', message: /Install libnotify-bin/ });
});

t.test('a notifier that hangs is ended', async (t) => {
  const { deliver } = setUp(t, { 'notify-send': 'exec /bin/sleep 60' });
  await t.rejects(deliver('Hello'), { fault: 'passing', message: /within 10 seconds/ });
});
