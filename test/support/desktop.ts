// A real dunst, on a session bus and a display of its own.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { makeFolder } from './home.ts';
import { startCommand, until } from './processes.ts';
import { needs } from './radicale.ts';

const PROGRAMS = ['dunst', 'notify-send', 'dbus-daemon', 'dbus-send', 'busctl', 'Xvfb'];
export const NEEDS_DESKTOP = PROGRAMS.map(needs).find(({ skip }) => skip) ?? {};

// It lists no services, so the bus can start nothing by itself.
const busConfig = (socket) => `<busconfig>
  <listen>unix:path=${socket}</listen>
  <policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
</busconfig>`;

const dunstctl = async (...args) => (await promisify(execFile)('dunstctl', args)).stdout;

/** Until the test ends, this process's notifications go there. */
export async function startDesktop(t) {
  const folder = makeFolder(t, { dunstrc: '[global]\nmarkup = full\nhistory_length = 0\n' });
  folder.write('bus.conf', busConfig(folder.file('bus')));

  function start(command, env) {
    const { child, output, ended } = startCommand(command, env);
    // Not SIGKILL, so that Xvfb removes its socket.
    const stop = () => child.kill() && ended;
    t.teardown(stop);
    const firstLine = () =>
      until(`${command[0]} is ready`, () => {
        if (child.exitCode !== null) throw new Error(`${command[0]} did not start: ${output.stderr}`);
        return /^(.+)\n/.exec(output.stdout)?.[1];
      });
    return { stop, firstLine };
  }
  const display = start(['Xvfb', '-displayfd', '1', '-nolisten', 'tcp']);
  const bus = start([
    'dbus-daemon',
    '--nofork',
    '--print-address',
    `--config-file=${folder.file('bus.conf')}`,
  ]);

  const before = process.env.DBUS_SESSION_BUS_ADDRESS;
  process.env.DBUS_SESSION_BUS_ADDRESS = await bus.firstLine();
  t.teardown(() => {
    if (before === undefined) delete process.env.DBUS_SESSION_BUS_ADDRESS;
    else process.env.DBUS_SESSION_BUS_ADDRESS = before;
  });
  const screen = { DISPLAY: `:${await display.firstLine()}`, WAYLAND_DISPLAY: '' };
  start(['dunst', '-config', folder.file('dunstrc')], screen);
  await until('dunst is on the bus', () => dunstctl('count').catch(() => false));

  /** Oldest first. */
  async function shown() {
    await dunstctl('close-all');
    const [history] = JSON.parse(await dunstctl('history')).data;
    return history
      .toSorted((a, b) => a.id.data - b.id.data)
      .map(({ appname, summary, body }) => ({
        appname: appname.data,
        summary: summary.data,
        body: body.data,
      }));
  }
  return { shown, logOut: bus.stop };
}
