import { execFileSync, spawnSync } from 'node:child_process';
import t from 'tap';
import { answerWith, calendar, event, serve } from '../support/calendars.ts';
import { makeHome } from '../support/home.ts';
import { serveNtfy } from '../support/ntfy.ts';
import { DAYBELL, isGone, processesUnder, startCommand, until } from '../support/processes.ts';

const SWIM = calendar(event('Swim', 'DTSTART:20270104T100000Z'));
const skip = spawnSync('script', ['-qec', 'true', '/dev/null']).status !== 0 && 'needs util-linux script';

async function atTerminal(t, command, home) {
  const line = `"${process.execPath}" "${DAYBELL}" ${command} --home "${home.path}" --now 2027-01-04T08:00:00Z`;
  const started = startCommand(
    ['script', '-qec', `stty cols 160 rows 50; echo "$(tty) $$."; exec ${line}`, '/dev/null'],
    { TERM: 'xterm', SHELL: '/bin/sh' },
    'pipe',
  );
  t.teardown(() => {
    started.child.kill();
    return started.ended;
  });
  const waitFor = (what, condition) =>
    until(what, condition).catch(({ message }) => {
      throw new Error(`${message} The screen ends: ${JSON.stringify(started.output.stdout.slice(-500))}`);
    });
  const [, device, pid] = await waitFor('it starts', () => /(\S+) (\d+)\./.exec(started.output.stdout));
  const stty = (...words) => execFileSync('stty', ['-F', device, ...words], { encoding: 'utf8' });
  return { ...started, waitFor, pid, stty };
}

t.test('the wizard, at a terminal', { skip }, async (t) => {
  const [ntfy, site] = await Promise.all([
    serveNtfy(t),
    serve(t, (request, response) =>
      answerWith(request.url.includes('mistyped') ? 404 : 200, SWIM)(request, response),
    ),
  ]);
  const home = makeHome(t, { config: `channels: { ntfy: { base_url: "${ntfy.url}" } }` });
  const { child, output, ended, waitFor, pid } = await atTerminal(t, 'init', home);
  let seen = 0;
  for (const [question, keys] of [
    ['home time zone', '\r'],
    ['Where is your calendar', '\r'],
    ['Secret address', `${site.url}/mistyped.ics\r`],
    ['Try again', '\r'],
    ['Where is your calendar', '\r'],
    ['Secret address', `${site.url}/private.ics\r`],
    ['reach your phone', '\x1b[B\r'],
    ['Ready for a test', '\r'],
    ['brief now', '\r'],
    ['as a service', 'n'],
  ]) {
    await waitFor(question, () =>
      output.stdout
        .slice(seen)
        .split('◆')
        .slice(1)
        .some((shown) => shown.includes(question)),
    );
    seen = output.stdout.length;
    child.stdin.write(keys);
  }
  await waitFor('it ends', () => isGone(pid));
  t.match(await ended, { code: 0 });
  t.match(ntfy.accepted, {
    length: 2,
    0: { topic: /topic (daybell-\w+)/.exec(output.stdout)[1] },
    1: { text: /Swim/ },
  });
  t.notMatch(output.stdout, 'private.ics');
});

t.test(
  'a pass and its skills leave the terminal in the mode that it has when they end',
  { skip },
  async (t) => {
    const held = [];
    const site = await serve(t, (_, response) => held.push(response));
    const home = makeHome(t, { config: `calendars: [{ name: Work, url: "${site.url}" }]` });
    const { waitFor, pid, stty } = await atTerminal(t, 'start', home);
    await waitFor('a skill asks for the calendar', () => held.length);
    const running = processesUnder(pid);
    t.ok(running.length >= 2, 'a pass and a skill are running');

    // As a prompt, a shell or an editor does.
    stty('-icanon', '-echo');
    const mode = stty('-g');
    site.answer = answerWith(200, SWIM);
    for (const response of held) response.end(SWIM);
    await waitFor('they end', () => running.every(isGone));
    t.equal(stty('-g'), mode);
  },
);
