import t from 'tap';
import { addDays } from '../../rules/time.ts';
import demo from '../../skills/check-travel-bookings/demo.ts';
import { briefPending } from '../../state/files/brief-pending.ts';
import { Store } from '../../state/store.ts';
import { answerWith, calendar, event, serve } from '../support/calendars.ts';
import { listTrips, resolveTrip, run, snoozeTrip } from '../support/commands.ts';
import { cliFor } from '../support/processes.ts';
import { makeWorld } from '../support/world.ts';
import { seededRandom } from '../tools/bench/random.ts';
import { tripItTrip } from '../tools/stand-ins/tripit.ts';

const SKILL = 'check-travel-bookings';
const STATE = 'state/travel-booking-state.json';
const ITINERARY = 'travel: { itinerary: trips.ics }';
const [CHICAGO, LA, BERLIN] = ['America/Chicago', 'America/Los_Angeles', 'Europe/Berlin'];

// Days are those of March 2027, and may run over either end.
const march = (day) => addDays('2027-02-28', day);
const compact = (day) => march(day).replaceAll('-', '');
const evening = (day) => `${march(day)}T23:00-06:00`;
const at = (day, time, zone = LA) => ({ date: march(day), time, zone });
const stay = (from, to, name = 'Grand') => [name, at(from, '15:00'), at(to, '11:00')];
const OUT = ['UA1 ORD to SFO', at(5, '08:00', CHICAGO), at(5, '10:30')];
const BACK = ['UA2 SFO to ORD', at(9, '12:00'), at(9, '18:00', CHICAGO)];
const tripIt = (more) =>
  tripItTrip({
    number: 1,
    title: 'Oakland, CA, March 2027',
    place: 'Oakland, CA',
    days: [march(5), march(9)],
    ...more,
  });
const flown = (...stays) => tripIt({ flights: [OUT, BACK], stays });
const ID = 'oakland-ca-2027-03';

const days = (title, first, last, ...more) =>
  event(title, `DTSTART;VALUE=DATE:${compact(first)}`, `DTEND;VALUE=DATE:${compact(last + 1)}`, ...more);
const stamp = ([day, time, zone]) =>
  zone ? `;TZID=${zone}:${compact(day)}T${time}00` : `:${compact(day)}T${time}00Z`;
const timed = (title, from, to) => event(title, `DTSTART${stamp(from)}`, `DTEND${stamp(to)}`);

function traveller(t, events, config = ITINERARY) {
  const world = makeWorld(t, { zone: CHICAGO, config });
  const plan = (planned) => world.write('trips.ics', calendar(...planned));
  plan(events);
  const check = (day) => world.do(run, { skill: SKILL }, evening(day));
  /** Runs the skill, and takes what it left for the brief. */
  async function night(day) {
    t.same((await check(day)).failures, []);
    const { before } = await new Store(world.path).update(briefPending, (pending) => ({
      ...pending,
      items: [],
    }));
    return before.items.map(({ text }) => text);
  }
  async function toldOn(from, to) {
    const told = [];
    for (let day = from; day <= to; day++) if ((await night(day)).length > 0) told.push(day);
    return told;
  }
  const list = async (day = -20) => (await world.ask(listTrips, {}, evening(day))).json;
  return { ...world, plan, check, night, toldOn, list };
}

const brief = ({ gap, nights }) => [gap ?? 'ok', ...nights.map((night) => Number(night.slice(8)))].join(' ');
const HOME_PLACES = `${ITINERARY}\n${SKILL}: { home_places: [Évanston] }`;

function verdicts(t, cases) {
  for (const [name, events, expected, day] of cases)
    t.test(name, async (t) =>
      t.same((await traveller(t, events, HOME_PLACES).list(day)).map(brief).join('; '), expected),
    );
}

t.test('TripIt', async (t) => {
  const redEye = ['UA2 SFO to ORD', at(8, '23:05'), at(9, '05:10', CHICAGO)];
  const sameDay = ['UA2 SFO to ORD', at(5, '20:00'), at(6, '02:00', CHICAGO)];
  const weekend = [
    ['UA3 SFO to ORD', at(6, '09:00'), at(6, '15:00', CHICAGO)],
    ['UA4 ORD to SFO', at(8, '09:00', CHICAGO), at(8, '11:00')],
  ];
  const far = (zone) =>
    tripIt({
      flights: [
        ['UA1 ORD to FAR', at(4, '08:00', CHICAGO), at(5, '15:00', zone)],
        ['UA2 FAR to ORD', at(9, '08:00', zone), at(9, '23:00', CHICAGO)],
      ],
      stays: [['Grand', at(5, '16:00', zone), at(8, '11:00', zone)]],
    });
  const next = tripIt({ number: 2, days: [march(9), march(11)] });
  verdicts(t, [
    ['nothing booked', tripIt(), 'nothing_booked 5 6 7 8'],
    ['no hotel', flown(), 'no_hotel 5 6 7 8'],
    ['only the way out', tripIt({ flights: [OUT] }), 'no_hotel 5 6 7 8'],
    ['all booked', flown(stay(5, 9)), 'ok'],
    ['the first and last nights count', flown(stay(6, 8)), 'uncovered_nights 5 8'],
    ['23:05 is not the next UTC date', tripIt({ flights: [OUT, redEye], stays: [stay(5, 8)] }), 'ok'],
    ['a red-eye home on the first day', tripIt({ flights: [OUT, sameDay] }), 'ok'],
    ['a day trip', tripIt({ days: [march(5), march(5)] }), 'ok'],
    ['a home-town placeholder', tripIt({ place: 'Evanston, IL' }), ''],
    ['no destination', tripIt({ place: 'No destination specified' }), 'ok'],
    ['lodging without transport', tripIt({ stays: [stay(5, 7)] }), 'ok'],
    ['repeat stays', flown(stay(5, 6), stay(6, 7, 'Other'), stay(7, 9)), 'ok'],
    ['a night between repeat stays', flown(stay(5, 6), stay(7, 9)), 'uncovered_nights 6'],
    ['a check-in after midnight', flown(['Grand', at(6, '00:30'), at(9, '11:00')]), 'ok'],
    ['a lone check-in', flown(stay(5, 9)).slice(0, -1), 'uncovered_nights 6 7 8'],
    ['past nights', flown(stay(7, 9)), 'ok', 7],
    ['a past check-in', flown(stay(5, 8)), 'uncovered_nights 8', 7],
    ['a finished trip', tripIt(), '', 10],
    ['home in between', tripIt({ flights: [OUT, ...weekend, BACK], stays: [stay(5, 6), stay(8, 9)] }), 'ok'],
    ['the next trip has its own bookings', [...flown(stay(5, 9)), ...next], 'ok; nothing_booked 9 10'],
    ['Hawaii', far('Pacific/Honolulu'), 'uncovered_nights 8'],
    ['New Zealand', far('Pacific/Auckland').map((e) => e.replaceAll('GMT+13', 'NZDT')), 'uncovered_nights 8'],
  ]);
});

t.test('a plain calendar', async (t) => {
  const flights = [
    timed('LH431', [4, '1800', CHICAGO], [5, '1030', BERLIN]),
    timed('LH430', [9, '1100', BERLIN], [9, '1400', CHICAGO]),
  ];
  const trip = days('Trip to Berlin', 4, 9);
  const trains = [
    timed('Train to St Louis', [5, '0900', CHICAGO], [5, '1400', CHICAGO]),
    timed('Train home', [7, '0900', CHICAGO], [7, '1400', CHICAGO]),
  ];
  const inUtc = [
    timed('Flight to Oakland', [5, '1400'], [5, '1830']),
    timed('Flight to Chicago', [9, '0705'], [9, '1110']),
  ];
  const adlon = timed('Adlon', [5, '1500', BERLIN], [8, '1100', BERLIN]);
  const conference = days('Systems conference', 6, 7, 'LOCATION:Berlin');
  const ferry = timed('Ferry to Oslo', [8, '1900', BERLIN], [9, '0700', BERLIN]);
  verdicts(t, [
    ['nothing booked', [trip, days('Book hotel', 4, 4)], 'nothing_booked 4 5 6 7 8'],
    ['the night on the plane', [trip, ...flights], 'no_hotel 5 6 7 8'],
    ['flights alone', flights, 'no_hotel 5 6 7 8'],
    ['one flight alone', [flights[0]], ''],
    ['a conference is no bed', [conference, ...flights], 'no_hotel 5 6 7 8'],
    ['an all-day hotel', [trip, ...flights, days('Stay at Adlon', 5, 8)], 'ok'],
    ['a cancelled hotel', [trip, ...flights, days('CANCELLED: Hotel Adlon', 5, 8)], 'no_hotel 5 6 7 8'],
    ['a hotel to be chosen', [trip, ...flights, days('Hotel TBD', 5, 8)], 'no_hotel 5 6 7 8'],
    ['a hotel to be booked', [trip, ...flights, days('Need to book a hotel', 5, 5)], 'no_hotel 5 6 7 8'],
    ['a hotel by its name', [trip, ...flights, adlon], 'uncovered_nights 8'],
    ['a night ferry', [trip, ...flights, adlon, ferry], 'ok'],
    ['what may be a hotel', [trip, ...flights, days('Anna’s', 5, 8)], 'ok'],
    ['a lone check-in', [trip, ...flights, days('Hotel check-in', 5, 5)], 'ok'],
    ['trains', [days('St Louis', 5, 7), ...trains], 'no_hotel 5 6'],
    ['a red-eye in UTC', [days('Oakland trip', 5, 9), ...inUtc, days('Hilton', 5, 7)], 'ok'],
    ['no hotel, in UTC', [days('Oakland trip', 5, 9), ...inUtc], 'no_hotel 6 7'],
    ['a drive', [trip, days('Drive to the lake', 4, 4)], 'ok'],
    ['no trips', [days('School holidays', 1, 9), days('Summit', 1, 3, 'LOCATION:Online')], ''],
    ['a tentative trip', [days('Trip to Rome', 4, 9, 'STATUS:TENTATIVE')], ''],
  ]);
});

t.test('the nights reported are exactly those left unbooked, at any hour and in any zone', async (t) => {
  const random = seededRandom(1);
  const world = traveller(t, []);
  for (let round = 0; round < 40; round++) {
    const zone = [LA, CHICAGO, 'America/New_York', 'Pacific/Honolulu'][random(4)];
    const local = (day, from, to) => at(day, `${String(from + random(to - from)).padStart(2, '0')}:05`, zone);
    const nights = [12, 13, 14, 15, 16];
    const booked = nights.filter(() => random(2));
    world.plan(
      tripIt({
        days: [march(12), march(17)],
        flights: [
          ['UA1 ORD to FAR', at(12, '06:00', CHICAGO), local(12, 12, 24)],
          ['UA2 FAR to ORD', local(17, 6, 24), at(18, '10:00', CHICAGO)],
        ],
        stays: booked.map((day) => ['Grand', local(day, 13, 24), local(day + 1, 4, 12)]),
      }),
    );
    t.same((await world.list())[0].nights, nights.filter((day) => !booked.includes(day)).map(march));
  }
});

t.test('a gap is told at first and as the trip comes near, and not as its nights pass', async (t) => {
  const world = traveller(t, flown(stay(5, 6)));
  t.same(await world.night(-30), [
    `Oakland, CA, March 2027 (5–9 Mar): no hotel for 3 nights, 6–8 Mar · ${ID}`,
  ]);
  t.same(await world.toldOn(-29, 10), [-26, -3, 2]);
});

t.test('a night that is past by the morning is not told', async (t) => {
  t.same(await traveller(t, flown(stay(5, 8))).night(8), []);
});

t.test('worse is told, better is not, and the id outlasts a new name and month', async (t) => {
  const world = traveller(t, flown());
  await world.night(-20);
  world.plan(flown(stay(5, 8)));
  t.same(await world.night(-19), []);
  world.plan(flown(stay(5, 7)));
  t.match(await world.night(-18), [/2 nights, 7–8 Mar/]);
  world.plan(tripIt({ title: 'Bay Area', days: [march(35), march(37)] }));
  t.same(await world.night(-17), [`Bay Area (4–6 Apr): nothing booked · ${ID}`]);
});

t.test('trips of one name have their own ids, and a new UID is no new trip', async (t) => {
  const rome = () => [days('Trip to Rome', 5, 7), days('Trip to Rome', 20, 22)];
  const world = traveller(t, rome());
  t.match(await world.night(-20), [/· rome-2027-03$/, /· rome-2027-03-20$/]);
  world.plan(rome());
  t.same(await world.night(-19), []);
  t.match(await world.list(10), [{ id: 'rome-2027-03-20' }]);
});

t.test('a snooze includes its last day, and the gap is told when it ends', async (t) => {
  const world = traveller(t, flown());
  await world.night(-20);
  await world.do(snoozeTrip, { id: ID, until: march(-17) }, evening(-20));
  t.match(await world.list(-17), [{ status: 'snoozed' }]);
  t.same(await world.toldOn(-19, -14), [-16]);
  await world.do(snoozeTrip, { id: ID, until: '1h' }, evening(-14));
  t.same(await world.toldOn(-13, -12), [-13], 'even between two runs');
});

t.test('snoozing or resolving takes back the line that waits for the brief', async (t) => {
  for (const decision of [snoozeTrip, resolveTrip]) {
    const world = traveller(t, flown());
    t.same((await world.check(-20)).json.data.told, [ID]);
    await world.do(decision, { id: ID }, evening(-20));
    t.same(await world.night(-20), []);
  }
});

t.test('resolving lasts through a jump of the clock, and a new gap is raised', async (t) => {
  const world = traveller(t, flown(stay(5, 8)));
  await world.do(resolveTrip, { id: ID }, evening(-20));
  await world.night(400);
  t.same(await world.toldOn(-4, -2), []);
  t.match(await world.list(), [{ status: 'resolved' }]);
  world.plan(flown(stay(6, 8)));
  t.match(await world.night(-1), [/1 night, 5 Mar/]);
  await world.do(resolveTrip, { id: ID, undo: true }, evening(-1));
  t.match(await world.night(0), [/2 nights, 5 Mar, 8 Mar/]);
});

t.test('a backlog takes six lines', async (t) => {
  const trips = Array.from({ length: 20 }, (_, n) => days(`Trip ${n}`, 50 + 5 * n, 52 + 5 * n));
  const world = traveller(t, trips);
  t.same((await world.night(0)).slice(5), ['and 15 more trips with gaps: daybell trips']);
  t.same(await world.night(1), []);
});

t.test('a feed is judged afresh, and one that fails changes nothing and stays secret', async (t) => {
  const site = await serve(t, answerWith(200, calendar(...flown())));
  const world = traveller(t, [], `travel: { itinerary: "${site.url}/private/s3cr3t/tripit.ics" }`);
  await world.night(-20);
  const before = world.read(STATE);
  site.answer = answerWith(200, calendar(...flown(stay(5, 9))));
  t.match(await world.list(), [{ status: 'ok' }], 'a recent copy does not stand in');

  site.answer = answerWith(404);
  const failure = await world.check(-3).catch(({ message }) => message);
  t.match(failure, /itinerary 1: .*Check its URL/);
  t.equal(world.read(STATE), before);
  t.notMatch(failure + before, 's3cr3t');
  t.match(await world.ask(listTrips, {}, evening(-3)), { json: [{ id: ID }], failures: [/last good copy/] });
});

t.test('a resolution made during the download stands', async (t) => {
  const feed = answerWith(200, calendar(...flown()));
  const site = await serve(t, async (request, response) => {
    site.answer = feed;
    await world.do(resolveTrip, { id: ID }, evening(-20));
    feed(request, response);
  });
  const world = traveller(t, [], `travel: { itinerary: "${site.url}/tripit.ics" }`);
  t.same(await world.night(-20), []);
  t.match(await world.list(), [{ status: 'resolved' }]);
});

t.test('a malformed event is counted, and a calendar that is missing or cut short fails', async (t) => {
  const world = traveller(t, [event('Trip to nowhere', 'DTSTART:soon'), ...flown()]);
  t.match(await world.check(-20), { json: { data: { skipped: 1, told: [ID] } } });
  world.write('trips.ics', calendar(...flown()).slice(0, -200));
  await t.rejects(world.check(-19), /stops early/);
  world.configure('travel: { itinerary: [hotels.ics, trips.ics] }');
  await t.rejects(world.check(-19), /hotels.ics: there is no such file/);
});

t.test('unconfigured or off, it says how to start and asks no server', async (t) => {
  const site = await serve(t, answerWith(500));
  const world = traveller(t, [], '');
  t.match((await world.check(0)).text(), /Set travel.itinerary/);
  world.configure(`travel: { itinerary: "${site.url}/a.ics" }\n${SKILL}: off`);
  t.match((await world.check(0)).text(), /Remove "check-travel-bookings: off"/);
  t.same(site.requests, []);
});

t.test('the demo’s trips reach the brief, and the commands act on them', async (t) => {
  const world = traveller(t, []);
  await demo({}, { date: march, write: world.write });
  world.configure('travel: { itinerary: itinerary.ics }');
  await world.do(run, { skill: 'nightly-housekeeping' }, evening(0));
  await world.tick(`${march(1)}T08:00-06:00`);
  t.match((await world.texts('morning-brief'))[0], /Travel bookings\n• Denver.*1 night, 18 Mar.*\n• Lisbon/);

  const trips = (...args) => cliFor(world).run('trips', ...args, '--now', evening(1));
  t.match(await trips('resolve', 'lisbon-2027-4'), { code: 2, stderr: /Did you mean lisbon-2027-04/ });
  t.match(await trips('snooze', 'lisbon-2027-04'), { code: 0 });
  t.match((await trips()).stdout, /lisbon-2027-04 .*nothing booked \(snoozed until Mon 8 Mar 23:00\)/);
});
