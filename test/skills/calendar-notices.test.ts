import t from 'tap';
import { calendar, event } from '../support/calendars.ts';
import { listOutbox, retryOutbox } from '../support/commands.ts';
import { serveNtfy } from '../support/ntfy.ts';
import { makeWorld } from '../support/world.ts';

const at = (title, time) => event(title, `UID:${title}`, `DTSTART:2027${time}00Z`, 'DURATION:PT30M');
const allDay = (title, day) => event(title, `UID:${title}`, `DTSTART;VALUE=DATE:2027${day}`);

async function setUp(t, events) {
  const phone = await serveNtfy(t);
  const config = `quiet_hours: "22:00-07:00"\nchannels: { ntfy: { topic: mine, base_url: "${phone.url}" } }`;
  const world = makeWorld(t, { config, files: { 'calendars/a.ics': calendar(...events) } });
  const tick = (time) => world.tick(`2027-01-${time}Z`);
  await tick('04T09:00');
  return {
    world,
    phone,
    tick,
    told: () => phone.texts().filter((text) => /^(Added|Moved|Cancelled):/.test(text)),
    async plan(time, ...next) {
      world.write('calendars/a.ics', calendar(...next));
      await tick(time);
    },
  };
}

t.test('quiet hours hold a change only if the morning is soon enough', async (t) => {
  for (const [name, before, after, atOnce] of [
    ['an early call is cancelled', [at('Call', '0105T0600')], [], 1],
    ['one is added just after quiet hours', [], [at('Call', '0105T0715')], 1],
    ['one moves out of the night', [at('Call', '0105T0600')], [at('Call', '0105T1500')], 1],
    ['one moves into the night', [at('Call', '0105T1500')], [at('Call', '0105T0600')], 1],
    ['one is cancelled an hour after them', [at('Call', '0105T0800')], [], 0],
    ['one that is over moves to tomorrow', [at('Call', '0104T1500')], [at('Call', '0105T1500')], 0],
    ['tomorrow gets an all-day event', [], [allDay('Fair', '0105')], 0],
  ]) {
    const { plan, tick, told } = await setUp(t, before);
    await plan('04T22:15', ...after);
    t.equal(told().length, atOnce, name);
    await tick('05T07:00');
    t.equal(told().length, 1, 'and it has been told once by morning');
  }
});

t.test('a change that cannot wait takes earlier ones along, so the last word is true', async (t) => {
  const { plan, tick, told } = await setUp(t, []);
  await plan('04T22:10', at('Call', '0105T1500'));
  await plan('04T22:20', at('Call', '0105T0600'));
  await tick('05T07:00');
  t.match(told(), { length: 2, 0: /^Added: Call/, 1: /^Moved: Call.* 06:00–06:30$/ });
});

t.test('a change expires with its event, unless the owner asks for it', async (t) => {
  const { world, phone, plan, tick, told } = await setUp(t, [at('Lunch', '0104T1200')]);
  phone.fail(503);
  await plan('04T10:00', at('Lunch', '0104T1300'));
  await tick('10T10:00');
  t.same(told(), []);
  const { id, status } = (await world.ask(listOutbox, {})).json.find(({ text }) => /^Moved/.test(text));
  t.equal(status, 'expired');
  await world.do(retryOutbox, { id });
  t.match(told(), [/^Moved: Lunch/]);
});

t.test('a late list loses only the changes that are over, and the inbox keeps all', async (t) => {
  const { world, phone, plan, tick, told } = await setUp(t, []);
  phone.fail(503);
  await plan('04T10:00', at('Lunch', '0104T1200'), at('Dentist', '0105T1500'));
  await tick('04T23:00');
  t.same(told(), [], 'what is over does not break quiet hours');
  await tick('05T07:00');
  t.same(told(), ['Added: Dentist, Tue 5 Jan 15:00–15:30\n\n(Delayed: this is from Mon 4 Jan 10:00.)']);
  t.match(await world.texts('check-calendar'), [/Lunch.*\n.*Dentist/]);
});

t.test('a change that cannot wait brings the others that were found with it', async (t) => {
  const { plan, told } = await setUp(t, [at('Call', '0105T0600'), at('Lunch', '0105T1200')]);
  await plan('04T22:15', at('Lunch', '0105T1300'));
  t.match(told(), [/^Cancelled: Call.*\nMoved: Lunch.*$/]);
});
