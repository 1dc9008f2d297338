import t from 'tap';
import { answerWith, hangUp } from '../support/calendars.ts';
import { ALL_CFPS, cfpWorld, confsTech, devEvent, JAVA, NOW } from '../support/cfps.ts';
import { approveCalls, dismissCalls, markCallsSent, run } from '../support/commands.ts';
import { cliFor } from '../support/processes.ts';
import { topicPath } from '../tools/stand-ins/cfp-feeds.ts';

t.test('the brief shows a week of deadlines, soonest first, until the section is removed', async (t) => {
  const closing = (name, day) => devEvent(name, { deadline: `2027-01-${day}` });
  const world = await cfpWorld(t, {
    [ALL_CFPS]: [
      closing('Java A', 12),
      closing('Java B', 11),
      closing('Java C', '04'),
      closing('Java D', '03'),
    ],
  });
  await world.refresh();
  t.same(await world.brief(), [
    'Java C (Berlin, Germany): closes today [java-c-2027]',
    'Java B (Berlin, Germany): closes Mon 11 Jan [java-b-2027]',
  ]);
  world.configure('');
  world.site.requests.length = 0;
  t.same(await world.brief(), []);
  t.match((await world.refresh()).text(), /not set up.*config\.yaml/);
  t.same(world.site.requests, []);
});

t.test('a call is open through its last day in any zone, and closes with no refresh', async (t) => {
  for (const [zone, offset] of [
    ['Pacific/Pago_Pago', '-11:00'],
    ['Pacific/Kiritimati', '+14:00'],
  ]) {
    const world = await cfpWorld(t, { [ALL_CFPS]: [devEvent('JavaLand')] }, { zone });
    await world.refresh(`2027-01-08T23:00${offset}`);
    t.match(await world.brief(`2027-01-08T23:59${offset}`), [/closes today/], zone);
    t.same(await world.ids(`2027-01-09T00:00${offset}`), []);
  }
});

t.test('only a feed that lists a call confirms it, and only approval outlasts a week', async (t) => {
  const deadline = '2027-01-15';
  const files = { [ALL_CFPS]: [devEvent('Java A', { deadline }), devEvent('Java B', { deadline })] };
  const world = await cfpWorld(t, files);
  await world.refresh();
  await world.do(approveCalls, { ids: ['java-b-2027'] });
  files[ALL_CFPS] = [];
  await world.refresh('2027-01-10T12:00Z');
  t.equal((await world.brief('2027-01-11T12:00Z')).length, 2);
  t.same(await world.brief('2027-01-12T12:00Z'), [
    'Java B (Berlin, Germany): closes Fri 15 Jan; approved; unconfirmed for over a week [java-b-2027]',
  ]);
});

t.test('listings of one call are one entry with every name, and it does not expire unseen', async (t) => {
  const world = await cfpWorld(
    t,
    {
      [ALL_CFPS]: [devEvent('KCDC 2027', { link: 'http://www.kansas-conf.example/cfp/' })],
      [JAVA]: [confsTech('Kansas Conf', { starts: '2027-05-11', deadline: '2027-01-09' })],
      [topicPath('2027', 'data')]: [confsTech('Kansas Conf')],
    },
    { options: 'topics: [java, data]' },
  );
  await world.refresh();
  t.same(await world.ids(), ['kcdc-2027']);
  t.match(await world.list(), [{ other_names: ['Kansas Conf'], deadline: '2027-01-08' }]);
  t.match(await world.brief('2027-01-09T08:00Z'), [/closes today/]);
});

t.test('other cities, other editions and events that share a form are separate calls', async (t) => {
  const link = 'https://forms.example/speak';
  const entries = [
    devEvent('Java Day', { link }),
    devEvent('Java Day', { link, location: 'Paris (France)' }),
    devEvent('Java Day', { link, starts: '2027-06-10' }),
    devEvent('Java Night', { link }),
  ];
  const world = await cfpWorld(t, { [ALL_CFPS]: entries });
  await world.refresh();
  const first = await world.list();
  t.equal(new Set(await world.ids()).size, 4);
  entries.reverse();
  await world.refresh();
  t.same(await world.list(), first);
});

t.test('decisions outlast New Year, new dates, a change of feed and a wrong clock', async (t) => {
  const names = ['Java A', 'Java B', 'Java C'];
  const files = { [ALL_CFPS]: names.map((name) => devEvent(`${name} 2027`)) };
  const world = await cfpWorld(t, files);
  await world.refresh('2026-12-30T12:00Z');
  await world.do(approveCalls, { ids: ['java-a-2027'] });
  await world.do(dismissCalls, { ids: ['java-b-2027'] });
  await world.do(markCallsSent, { ids: ['java-c-2027'] });
  await world.refresh('2028-01-04T12:00Z');
  files[ALL_CFPS] = [devEvent('Java B 2028', { starts: '2028-05-10', deadline: '2028-01-08' })];
  files[JAVA] = names.map((name) => confsTech(name, { deadline: '2027-02-01', starts: '2027-06-01' }));
  await world.refresh();
  t.same(
    (await world.list(NOW, true)).map(({ id, status, deadline }) => `${id} ${status} ${deadline}`),
    [
      'java-a-2027 approved 2027-02-01',
      'java-b-2027 dismissed 2027-02-01',
      'java-c-2027 sent 2027-02-01',
      'java-b-2028 open 2028-01-08',
    ],
  );
});

t.test('two calls that turn out to be one keep the decision', async (t) => {
  const files = { [ALL_CFPS]: [devEvent('Java A')], [JAVA]: [confsTech('Other')] };
  const world = await cfpWorld(t, files);
  await world.refresh();
  await world.do(dismissCalls, { ids: ['other-2027'] });
  files[ALL_CFPS] = [devEvent('Java A', { link: 'https://other.example/cfp' })];
  await world.refresh();
  t.same(await world.ids(), []);
});

t.test(
  'a deadline brought forward closes a call, an extension revives it, a cancellation hides it',
  async (t) => {
    const files = {};
    const world = await cfpWorld(t, files);
    for (const [facts, ids] of [
      [{}, ['javaland-2027']],
      [{ deadline: '2027-01-02' }, []],
      [{ deadline: '2027-01-20' }, ['javaland-2027']],
      [{ status: 'Canceled' }, []],
    ]) {
      files[ALL_CFPS] = [devEvent('JavaLand', facts)];
      await world.refresh();
      t.same(await world.ids(), ids);
    }
  },
);

t.test('a decision made while the feeds are being read stands', async (t) => {
  const files = { [ALL_CFPS]: [devEvent('JavaLand')] };
  const world = await cfpWorld(t, files);
  await world.refresh();
  files[ALL_CFPS] = async (_, response) => {
    await world.do(dismissCalls, { ids: ['javaland-2027'] });
    response.end(JSON.stringify([devEvent('JavaLand', { deadline: '2027-01-09' })]));
  };
  await world.refresh();
  t.match(await world.list(NOW, true), [{ status: 'dismissed', deadline: '2027-01-09' }]);
});

t.test('a feed that fails changes nothing of its own, and the other is saved', async (t) => {
  const files = { [ALL_CFPS]: [devEvent('JavaLand')] };
  const world = await cfpWorld(t, files);
  await world.refresh();
  const stored = world.read('state/cfp-state.json');
  for (const [answer, reason] of [
    [answerWith(404), /developers\.events could not be read: the server answered 404\. Check base_url/],
    [answerWith(200, 'nonsense'), /not a list of conferences/],
    [[{ title: 'A' }, { title: 'B' }], /none of its entries/],
    [Array(100_001).fill(0), /more than 100000 entries/],
    [hangUp, /connection failed/],
  ]) {
    files[ALL_CFPS] = answer;
    await t.rejects(world.refresh('2027-01-05T12:00Z'), reason);
    t.equal(world.read('state/cfp-state.json'), stored);
  }
  files[JAVA] = [confsTech('Brew'), confsTech('JavaLand', { deadline: '2027-01-20' })];
  await t.rejects(world.refresh(), /developers\.events/);
  t.match(await world.list(), [{ id: 'brew-2027' }, { id: 'javaland-2027', deadline: '2027-01-08' }]);
});

t.test('a missing topic file is asked for once, and only a name that matches nothing warns', async (t) => {
  const world = await cfpWorld(
    t,
    { [ALL_CFPS]: [devEvent('Zig Day')], [topicPath('2028', 'java')]: [] },
    { options: 'topics: [java, zig, jaav]\nregions: [Berlin, Eurpoe, Peru]' },
  );
  const { warnings } = await world.refresh();
  t.equal(world.site.requests.length, 7);
  t.match(warnings.join('\n'), /topic "jaav".*region "Eurpoe"/s);
  t.notMatch(warnings.join('\n'), /java|zig|Berlin|Peru/);
});

t.test('malformed entries are skipped and counted, and outside text stays on its line', async (t) => {
  const world = await cfpWorld(t, {
    [ALL_CFPS]: [
      null,
      { ...devEvent('Java A'), untilDate: 1799366400 },
      devEvent('Java\n\u001bB', { link: '' }),
    ],
    [JAVA]: [confsTech('C', { deadline: '2027-02-30' }), confsTech('D', { deadline: undefined })],
  });
  const { json, warnings } = await world.refresh();
  t.same(json.data, { configured: true, open: 1, added: ['java-b-2027'], skipped: 3 });
  t.match(warnings, [/Skipped 3 malformed entries/]);
  t.match(await world.list(), [{ name: 'Java B', url: 'https://java-b.example' }]);
});

t.test('a trip is a clash only when it cannot be the conference itself', async (t) => {
  const config = `travel:
  stays:
    - { zone: Asia/Kolkata, from: 2027-05-08, to: 2027-05-10 }
    - { zone: America/Chicago, from: 2027-05-11, to: 2027-05-12 }`;
  const entries = [
    devEvent('Java A'),
    devEvent('Java B', { location: 'Pune (India)' }),
    devEvent('Java C', { starts: '2027-05-11' }),
  ];
  const world = await cfpWorld(t, { [ALL_CFPS]: entries }, { config, zone: 'America/Chicago' });
  await world.refresh();
  t.same(await world.brief(), [
    'Java A (Berlin, Germany): closes Fri 8 Jan; ⚠ clashes with your trip (Asia/Kolkata) [java-a-2027]',
    'Java B (Pune, India): closes Fri 8 Jan; you are away then (Asia/Kolkata), perhaps for this event [java-b-2027]',
    'Java C (Berlin, Germany): closes Fri 8 Jan [java-c-2027]',
  ]);
});

t.test('a backlog floods neither the brief nor the file, and spares what was approved', async (t) => {
  const many = (length, kind, facts) => Array.from({ length }, (_, n) => devEvent(`Java ${kind}${n}`, facts));
  const files = { [ALL_CFPS]: many(30, 'a') };
  const world = await cfpWorld(t, files);
  await world.refresh();
  await world.do(approveCalls, { ids: ['java-a9-2027'] });
  t.match((await world.brief()).slice(10), [/approved/, '…and 19 more']);
  files[ALL_CFPS] = many(2001, 'b', { deadline: '2027-02-01' });
  await t.rejects(world.refresh(), /More than 2000 open calls match/);
  files[ALL_CFPS].pop();
  await world.refresh();
  const { calls } = world.json('state/cfp-state.json');
  t.same([calls.length, calls[0].id], [2001, 'java-a9-2027']);
});

t.test('the night feeds the brief, and the built commands decide', async (t) => {
  const world = await cfpWorld(t, { [ALL_CFPS]: [devEvent('JavaLand')] });
  await world.ask(run, { skill: 'check-cfps' }, NOW);
  t.same(await world.ids(), [], 'a dry run stores nothing');
  await world.tick('2027-01-03T23:00Z');
  t.match(await world.brief(), [/JavaLand/]);
  const cfp = (...args) => cliFor(world).run('cfp', ...args, '--now', NOW);
  t.equal(
    (await cfp()).stdout,
    'javaland-2027  closes Fri 8 Jan\n  JavaLand (Berlin, Germany), 10 May 2027\n  https://javaland.example/cfp\n',
  );
  t.match(await cfp('dismiss', 'javaland-2027', 'javalnd-2027'), {
    code: 2,
    stderr: /Did you mean javaland-2027/,
  });
  t.same(await world.ids(), ['javaland-2027']);
  t.match(await cfp('sent', '[JavaLand-2027]'), { code: 0, stdout: /Marked as sent: JavaLand/ });
  t.same(await world.brief(), []);
});

t.test('a feed is read in the encoding that it declares', async (t) => {
  const body = Buffer.from(JSON.stringify([devEvent('Java Süd', { city: 'München' })]), 'latin1');
  const world = await cfpWorld(t, {
    [ALL_CFPS]: answerWith(200, body, { 'content-type': 'application/json; charset=iso-8859-1' }),
  });
  await world.refresh();
  t.match(await world.brief(), [/^Java Süd \(München, Germany\)/]);
});
