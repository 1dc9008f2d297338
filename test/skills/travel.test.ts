import t from 'tap';
import { answerWith, calendar, event, serve } from '../support/calendars.ts';
import { locate, pinZone, simulate, status } from '../support/commands.ts';
import { makeWorld } from '../support/world.ts';

const [BERLIN, CHICAGO, TOKYO] = ['GEO:52.52;13.40', 'GEO:41.98;-87.90', 'GEO:35.68;139.69'];

const trip = (from, to, geo, ...more) =>
  event('Trip', `DTSTART;VALUE=DATE:202701${from}`, `DTEND;VALUE=DATE:202701${to}`, geo, ...more);
const tripItFlight = (departs, arrives, leaves, lands, geo) =>
  event(
    'Flight',
    `DTSTART:202701${departs}00Z`,
    `DTEND:202701${arrives}00Z`,
    geo,
    `DESCRIPTION:${leaves}\\n[Flight] AAA to BBB\\n\\n${lands}\\nArrive`,
  );
const zonedFlight = (from, departs, to, arrives) =>
  event('Flight', `DTSTART;TZID=${from}:202701${departs}00`, `DTEND;TZID=${to}:202701${arrives}00`);

async function follow(t, events, times, config = '') {
  const world = makeWorld(t, {
    zone: 'America/Chicago',
    config: `travel: { itinerary: trips.ics, ${config} }`,
    files: { 'trips.ics': calendar(...events) },
  });
  await world.tick('2027-01-01T06:00Z');
  const cities = [];
  for (const time of times)
    cities.push((await world.ask(status, {}, `2027-01-${time}Z`)).json.zone.split('/')[1]);
  return cities;
}

t.test('a TripIt trip starts and ends with its landings, through a stopover', async (t) => {
  const events = [
    trip('10', '16', BERLIN),
    tripItFlight('11T0005', '11T0750', '6:05 PM CST', '7:50 AM GMT', CHICAGO),
    tripItFlight('11T0930', '11T1120', '9:30 AM GMT', '12:20 PM CET', 'GEO:51.47;-0.45'),
    tripItFlight('15T0900', '15T1900', '10:00 AM CET', '1:00 PM CST', BERLIN),
  ];
  t.same(await follow(t, events, ['10T14:00', '11T09:00', '11T11:20', '15T18:59', '15T19:00', '20T12:00']), [
    'Chicago',
    'London',
    'Berlin',
    'Berlin',
    'Chicago',
    'Chicago',
  ]);
});

t.test('a second city is known by its hotel', async (t) => {
  const hotel = event(
    'Check-in: Casa',
    'DTSTART:20270113T150000Z',
    'DTEND:20270113T160000Z',
    'GEO:38.72;-9.14',
    'DESCRIPTION:[Lodging] Arrive Casa',
  );
  const events = [
    trip('10', '16', BERLIN),
    tripItFlight('13T0900', '13T1230', '10:00 AM CET', '12:30 PM WET', BERLIN),
    hotel,
  ];
  t.same(await follow(t, events, ['12T12:00', '14T12:00', '17T12:00']), ['Berlin', 'Lisbon', 'Chicago']);
});

t.test(
  'a trip with no flight home ends all the same, and a hotel in the home zone changes nothing',
  async (t) => {
    const events = [
      trip('10', '13', BERLIN),
      tripItFlight('10T0100', '10T1000', '7:00 PM CST', '11:00 AM CET', CHICAGO),
      tripItFlight('29T0900', '29T1100', '10:00 AM CET', '11:00 AM GMT', BERLIN),
    ];
    t.same(await follow(t, events, ['12T12:00', '20T12:00']), ['Berlin', 'Chicago']);
    const hotel = zonedFlight('America/Chicago', '05T1500', 'America/Chicago', '08T1100').replace(
      'Flight',
      'Hotel',
    );
    t.same(
      await follow(
        t,
        [zonedFlight('America/Chicago', '04T1800', 'Europe/London', '05T0800'), hotel],
        ['07T12:00'],
      ),
      ['London'],
    );
  },
);

t.test('a trip with no flights goes by its dates', async (t) => {
  t.same(await follow(t, [trip('10', '13', TOKYO)], ['09T14:59', '09T15:00', '12T14:59', '12T15:00']), [
    'Chicago',
    'Tokyo',
    'Tokyo',
    'Chicago',
  ]);
});

t.test('events that carry zones: a journey of three flights, a one-way flight, and a hotel', async (t) => {
  const journey = [
    zonedFlight('America/Chicago', '04T1800', 'Europe/London', '05T0800'),
    zonedFlight('Europe/London', '05T1300', 'Asia/Tokyo', '06T1100'),
    zonedFlight('Asia/Tokyo', '28T1700', 'America/Chicago', '28T1400'),
  ];
  t.same(await follow(t, journey, ['05T07:59', '05T08:00', '05T20:00', '06T02:00', '27T00:00', '28T20:00']), [
    'Chicago',
    'London',
    'London',
    'Tokyo',
    'Tokyo',
    'Chicago',
  ]);
  t.same(await follow(t, journey.slice(0, 1), ['18T12:00', '19T12:00']), ['London', 'Chicago']);
  t.same(
    await follow(
      t,
      [zonedFlight('Europe/Paris', '04T1500', 'Europe/Paris', '06T1100').replace('Flight', 'Hotel')],
      ['05T12:00', '07T12:00'],
    ),
    ['Paris', 'Chicago'],
  );
});

t.test('doubtful evidence changes nothing', async (t) => {
  for (const [name, events] of Object.entries({
    'a call in another zone': [zonedFlight('Asia/Tokyo', '11T2000', 'Asia/Tokyo', '11T2200')],
    'a place name alone': [trip('10', '13', 'LOCATION:Berlin')],
    'a birthday': [event('Ana', 'DTSTART:20270111', TOKYO)],
    'a long flight written in one zone': [zonedFlight('Asia/Tokyo', '11T1200', 'Asia/Tokyo', '12T0200')],
    'no fix': [trip('10', '13', 'GEO:0;0')],
    'a tentative trip': [trip('10', '13', BERLIN, 'STATUS:TENTATIVE')],
    'two trips at once': [trip('10', '13', BERLIN), trip('10', '13', TOKYO)],
    'a flight whose coordinates contradict its clock': [
      tripItFlight('11T0005', '11T0750', '6:05 PM CST', '7:50 AM GMT', TOKYO),
    ],
  })) {
    t.same(await follow(t, events, ['11T12:00']), ['Chicago'], name);
  }
  t.same(
    await follow(
      t,
      [trip('10', '13', BERLIN)],
      ['11T12:00'],
      'stays: { zone: Asia/Tokyo, from: 2027-01-09, to: 2027-01-12 }',
    ),
    ['Tokyo'],
    'and the configuration wins',
  );
});

t.test('an itinerary that cannot be read keeps the owner where they are', async (t) => {
  const site = await serve(t, answerWith(200, calendar(trip('03', '09', BERLIN))));
  const world = makeWorld(t, {
    config: 'travel: { itinerary: { secret: TRIPIT_URL } }',
    files: { 'secrets.env': `DAYBELL_TRIPIT_URL=${site.url}/private.ics` },
  });
  await world.tick('2027-01-04T01:00Z');
  world.write('secrets.env', '');
  await world.tick('2027-01-04T01:15Z');
  t.match(
    (await world.ask(status, {})).text(),
    /Europe\/Berlin \(your itinerary calendar\).*daybell secret set DAYBELL_TRIPIT_URL/s,
  );
  t.equal((await world.messages('tz-sync')).length, 1);
  t.match(
    (await world.ask(simulate, { from: '2027-01-05', to: '2027-01-05' })).text(),
    '2027-01-05T07:00:00Z',
  );
});

t.test('a position decides for four hours, under a pin and over a stay', async (t) => {
  const world = makeWorld(t, {
    config: 'travel: { stays: { zone: Europe/Berlin, from: 2027-01-01, to: 2027-01-09 } }',
  });
  const place = async (at) => Object.values((await world.ask(status, {}, at)).json).slice(0, 2);
  await world.do(locate, { position: '40.7128, -74.0060' }, '2027-01-04T01:00Z');
  t.same(await place('2027-01-04T04:59Z'), ['America/New_York', 'position']);
  t.same(await place('2027-01-04T05:00Z'), ['Europe/Berlin', 'stay']);
  t.notMatch(JSON.stringify(world.snapshot()), '40.7128');
  await world.do(pinZone, { zone: 'UTC' }, '2027-01-04T02:00Z');
  t.same(await place(), ['UTC', 'pin']);

  await world.do(pinZone, {});
  t.match((await world.do(locate, { position: '-14.33 -170.71' })).json, {
    zone: 'Pacific/Pago_Pago',
  });

  const before = world.snapshot();
  for (const [latitude, longitude, cause] of [
    ['0', '0', /no fix/],
    ['45', '-35', /at sea/],
    ['38.88', '-7.03', /near the border/],
    ['91', '0', /from -90 to 90/],
  ]) {
    await t.rejects(world.do(locate, { position: `${latitude},${longitude}` }), cause);
  }
  t.same(world.snapshot(), before);
});

t.test('the weather is for where the owner is, or is unknown', async (t) => {
  const site = await serve(t, (request, response) => {
    const time = [new URL(request.url, 'http://localhost').searchParams.get('start_date')];
    const daily = {
      time,
      weather_code: [61],
      temperature_2m_min: [-0.4],
      temperature_2m_max: [7.6],
      precipitation_probability_max: [70],
    };
    response.end(JSON.stringify({ daily }));
  });
  const stays =
    '[{ zone: Europe/Lisbon, from: 2027-01-05, to: 2027-01-05, latitude: 38.72, longitude: -9.14 }, { zone: Africa/Accra, from: 2027-01-06, to: 2027-01-06 }]';
  const world = makeWorld(t, {
    zone: 'Europe/London',
    config: `weather: { latitude: 51.5072, longitude: -0.1276, base_url: "${site.url}" }\ntravel: { stays: ${stays} }`,
  });
  for (const day of ['04', '05', '06']) await world.tick(`2027-01-${day}T08:00Z`);
  site.answer = answerWith(503);
  await world.tick('2027-01-07T08:00Z');

  const forecast = /\nWeather: rain, 0 to 8 °C, 70% chance of rain \(Open-Meteo\)/;
  t.match(await world.texts('morning-brief'), [
    forecast,
    forecast,
    /• Weather: your place is unknown/,
    /• Weather: the server answered 503/,
  ]);
  t.match(site.requests, {
    length: 3,
    0: { url: /latitude=51\.51&longitude=-0\.13&.*timezone=Europe%2FLondon/ },
    1: { url: /latitude=38\.72/ },
  });
});
