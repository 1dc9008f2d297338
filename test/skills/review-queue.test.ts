import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { serve } from '../support/calendars.ts';
import { commandNamed, doctor } from '../support/commands.ts';
import { KID, makeHousehold, OWNER } from '../support/household.ts';
import { cliFor, ROOT } from '../support/processes.ts';

const TOKEN = 'github_pat_for_the_review_queue';
const MORNING = '2027-01-12T08:00:00Z';

const pull = (number, title, created_at, more = {}) => ({
  title,
  html_url: `https://github.com/acme/app/pull/${number}`,
  created_at,
  user: { login: 'ada' },
  ...more,
});
const found = (items, more = {}) => ({
  total_count: items.length,
  incomplete_results: false,
  items,
  ...more,
});
const TO_REVIEW = pull(7, 'Fix the login redirect', '2027-01-03T07:00:00Z');
const MINE = pull(12, 'Add an export', '2027-01-12T06:00:00Z', { draft: true });

/** An answer is a body, or a status. */
async function reviewing(t, answers, options = '{}') {
  const requests = [];
  const { url } = await serve(t, ({ url, headers, method }, response) => {
    const query = new URL(url, 'http://127.0.0.1').searchParams.get('q') ?? '';
    requests.push({ method, query, authorization: headers.authorization });
    const answer = query.includes('author:') ? answers.mine : answers.toReview;
    response.writeHead(typeof answer === 'number' ? answer : 200, { 'content-type': 'application/json' });
    response.end(JSON.stringify(answer));
  });
  const home = makeHousehold(t);
  home.configure(`github: { base_url: "${url}" }\nreview-queue: ${options}`);
  home.write('secrets.env', `DAYBELL_GITHUB_TOKEN=${TOKEN}\n`);
  const brief = async () => (await home.ask(commandNamed('brief'), {}, MORNING)).text();
  return { ...home, requests, brief };
}

t.test('the brief has the section that the manual shows', async (t) => {
  const { tick, texts, requests } = await reviewing(t, { toReview: found([TO_REVIEW]), mine: found([MINE]) });
  await tick(MORNING);
  const manual = readFileSync(join(ROOT, 'skills', 'review-queue', 'SKILL.md'), 'utf8');
  t.match((await texts('morning-brief'))[0], manual.split('```text\n')[1].split('\n```')[0]);
  const asked = (terms) => ({
    method: 'GET',
    query: `is:pr is:open archived:false ${terms}`,
    authorization: `Bearer ${TOKEN}`,
  });
  t.same(requests, [asked('draft:false user-review-requested:@me'), asked('author:@me')]);
});

t.test('the oldest five are shown, each on one line, and the rest are counted', async (t) => {
  const items = [9, 3, 8, 1, 5, 2].map((day) =>
    pull(day, `Day ${day}\nOverdue`, `2027-01-0${day}T00:00:00Z`),
  );
  const { brief, requests } = await reviewing(
    t,
    { toReview: found(items, { total_count: 140 }), mine: found([]) },
    '{ teams: yes }',
  );
  t.same((await brief()).match(/(?<=To review: )(Day \d Overdue|and .*)/g), [
    ...[1, 2, 3, 5, 8].map((day) => `Day ${day} Overdue`),
    'and 135 more: daybell reviews',
  ]);
  t.match(requests[0].query, / review-requested:@me$/);
});

t.test('a failed or incomplete search is unknown, never empty', async (t) => {
  const answers = { toReview: found([]), mine: found([]) };
  const home = await reviewing(t, answers);
  t.notMatch(await home.brief(), /Pull requests/, 'an empty queue takes no room');
  for (const [toReview, line] of [
    [found([], { incomplete_results: true }), 'To review: unknown, because GitHub did not finish its search'],
    [found([TO_REVIEW], { incomplete_results: true }), '/pull/7\n• To review: the rest are unknown'],
    [502, 'To review: unknown, because GitHub answered 502'],
    [{ message: 'Hello' }, 'To review: unknown, because GitHub’s answer was not a list'],
    [found([{ ...TO_REVIEW, html_url: 'javascript:alert(1)' }]), 'To review: unknown'],
    [401, 'Pull requests could not be checked: GitHub refused the token'],
  ]) {
    answers.toReview = toReview;
    t.match(await home.brief(), line);
  }
  t.match(
    (await home.ask(doctor, {})).json.find(({ check }) => check === 'review-queue'),
    { status: 'failed' },
  );
  const { code, stdout } = await cliFor(home).run('reviews', '--json');
  t.match([code, JSON.parse(stdout)], [1, { to_review: { total: null, unknown: /refused the token/ } }]);
});

t.test('doctor gives the reason why one search failed', async (t) => {
  const home = await reviewing(t, { toReview: found([]), mine: 500 });
  t.match(
    (await home.ask(doctor, {})).json.filter(({ check }) => check === 'review-queue'),
    [{ detail: 'To review: 0. Yours: unknown.' }, { status: 'note', detail: 'GitHub answered 500' }],
  );
});

t.test('chat and MCP get the command, and a tier without it gets no section', async (t) => {
  const home = await reviewing(t, { toReview: found([TO_REVIEW]), mine: found([]) });
  for (const surface of ['chat', 'mcp'])
    t.match(await home.call({ surface, sender: OWNER }, 'list_reviews'), {
      text: /^To review: Fix the login/,
    });
  home.allow('get_brief');
  home.requests.length = 0;
  t.equal(await home.verdict(KID, 'list_reviews'), 'denied_tier');
  t.notMatch((await home.call(KID, 'get_brief')).text, /Pull requests/);
  t.same(home.requests, [], 'GitHub is not even asked');
});

t.test('without its setting or a token, it says what is missing', async (t) => {
  const home = await reviewing(t, {});
  home.write('secrets.env', '');
  t.match(await home.brief(), /GitHub needs a token.*daybell secret set DAYBELL_GITHUB_TOKEN/);
  home.configure('');
  t.notMatch(await home.brief(), /Pull requests/);
  await t.rejects(home.ask(commandNamed('reviews'), {}), /Add `review-queue: \{\}`/);
  t.same(home.requests, []);
});
