// Whole days through real sockets, with every service misbehaving.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { calendar, event, serve } from '../support/calendars.ts';
import { doctor, listOutbox, status as showStatus } from '../support/commands.ts';
import { googleEvent, googleTask, serveGoogle } from '../support/google.ts';
import { serveNtfy, serveWithFaults } from '../support/ntfy.ts';
import { DAYBELL, isGone, processesUnder, startNode, until } from '../support/processes.ts';
import { needs, startRadicale } from '../support/radicale.ts';
import { serveSmtp } from '../support/smtp.ts';
import { serveTelegram } from '../support/telegram.ts';
import { MINUTE, makeWorld } from '../support/world.ts';
import { seededRandom } from '../tools/bench/random.ts';

// One waits out a service that hangs, which the other need not wait for.
t.jobs = 2;

const at = (time, minutes = 0) =>
  new Date(Date.parse(`2027-01-04T${time}Z`) + minutes * MINUTE).toISOString();

async function serveWebhook(t) {
  const accepted = [];
  const handle = (_, bytes) => ({ status: 200 * Math.sign(accepted.push(JSON.parse(bytes))) });
  const site = await serveWithFaults(t, {
    handle,
    refuse: (status, wait) => ({ status, headers: wait ? { 'retry-after': wait } : {} }),
  });
  return { ...site, texts: () => accepted.map(({ text }) => text) };
}

t.test(
  'a day of 429s, 5xx, hangs, cut connections and kills loses no message',
  needs('radicale'),
  async (t) => {
    const [google, radicale, telegram, ntfy, email, webhook] = await Promise.all(
      [serveGoogle, startRadicale, serveTelegram, serveNtfy, serveSmtp, serveWebhook].map((start) =>
        start(t),
      ),
    );
    const review = googleEvent('Review', '2027-01-04T10:07:00Z', '2027-01-04T12:00:00Z');
    google.calendars[0].events.push(review);
    google.taskLists[0].tasks.push(googleTask('File taxes', { due: '2027-01-04T00:00:00.000Z' }));
    const family = await radicale.addCalendar('Family');
    await family.put(
      'swim',
      calendar(event('Swim', 'UID:swim', 'DTSTART:20270104T180000Z', 'DTEND:20270104T200000Z')),
    );

    const home = makeWorld(t, {
      config: `google: ${JSON.stringify(google.options)}
caldav: { url: "${radicale.url}", username: "${radicale.username}" }
channels:
  telegram: { chat_id: ${telegram.chatId}, base_url: "${telegram.url}" }
  ntfy: { topic: bad-day, base_url: "${ntfy.url}" }
  email: { to: me@example.com, host: ${email.host}, port: ${email.port} }
  webhook: { url: "${webhook.url}" }`,
      files: {
        'secrets.env': `${google.secretsFile()}DAYBELL_TELEGRAM_TOKEN=${telegram.token}\nDAYBELL_CALDAV_PASSWORD=${radicale.password}\n`,
      },
    });
    const channels = { telegram, ntfy, email, webhook };
    const random = seededRandom(4);
    const mayRepeat = { telegram: 0, ntfy: 0, email: 0, webhook: 0 };
    const FAULTS = [500, 503, { retryAfter: 70 }, { retryAfter: 1 }, 'cut-before', 'cut-after'];
    const MAIL_FAULTS = [421, 451, 'cut-before', 'cut-after'];

    function spoil() {
      for (const [name, channel] of Object.entries(channels)) {
        const choices = name === 'email' ? MAIL_FAULTS : FAULTS;
        const faults = [0, 1].map(() => choices[random(choices.length)]);
        mayRepeat[name] += faults.filter((fault) => fault === 'cut-after').length;
        channel.fail(...faults);
      }
    }
    const { tick } = home;
    async function playFrom(time) {
      for (const minutes of [0, 1, 3, 6, 14]) await tick(at(time, minutes));
    }
    /** Kills the tick while the webhook leaves it hanging. */
    async function tickAndDie(now) {
      webhook.faults.unshift('hang');
      const asked = webhook.requests.length;
      const { child, ended } = startNode(t, [DAYBELL, 'tick', '--home', home.path, '--now', now]);
      await until('the webhook is asked', () => webhook.requests.length > asked);
      const hosts = processesUnder(child.pid);
      child.kill('SIGKILL');
      await ended;
      await until('its skills have ended', () => hosts.every(isGone));
      for (const name of Object.keys(mayRepeat)) mayRepeat[name]++;
    }

    await tick(at('07:30'));
    spoil();
    google.inject({ status: 503 }, { path: '/calendar', times: 4 });
    google.inject('cut', { path: '/tasks' });
    await playFrom('08:00');

    spoil();
    await tickAndDie(at('09:52'));
    await playFrom('09:53');

    spoil();
    ntfy.faults.unshift('hang');
    await family.put(
      'swim',
      calendar(event('Swim', 'UID:swim', 'DTSTART:20270104T190000Z', 'DTEND:20270104T210000Z')),
    );
    await playFrom('13:00');

    spoil();
    google.revoke();
    await tickAndDie(at('18:45'));
    await playFrom('18:46');
    for (const time of ['19:30', '23:00']) await tick(at(time));

    const inbox = await home.texts();
    t.match(
      inbox.filter((text) => !/^\w+ has been failing|^Cleared: \w+ is delivering/.test(text)),
      {
        length: 5,
        0: /^Monday 4 January 2027\n2 events · 1 task due\n\nToday\n10:07–12:00 {2}Review\n18:00–20:00 {2}Swim\n\nDue today\n• File taxes$/,
        1: /^Reminder: Review/,
        2: /^Moved: Swim/,
        3: /^Reminder: Swim at 19:00/,
        4: /^Google: .*daybell connect google/,
      },
    );
    t.same((await home.ask(listOutbox, {})).json, []);
    for (const [name, channel] of Object.entries(channels)) {
      const owed = inbox.filter((text) => !text.startsWith(`${name} has been failing`));
      t.same(new Set(channel.texts()), new Set(owed), `${name} has every message`);
      t.ok(
        channel.texts().length - owed.length <= mayRepeat[name],
        'and repeats only what it did not acknowledge',
      );
    }
  },
);

t.test(
  'marked secrets appear in no state, log, error, message or process argument when every service fails',
  async (t) => {
    let status = 200;
    // It answers with everything that it was sent, as a careless server's error page does.
    const site = await serve(t, async (request, response) => {
      const { authorization = '' } = request.headers;
      const echo = `${request.url} ${authorization} ${atob(/^Basic (.*)/.exec(authorization)?.[1] ?? '')} ${Buffer.concat(await request.toArray())}`;
      if (status === 0) return request.socket.destroy();
      const body = { ok: false, description: echo, error: echo, error_description: echo, message: echo };
      response
        .writeHead(status, { 'content-type': 'application/json', location: `${site.url}${request.url}` })
        .end(JSON.stringify(body));
    });
    const smtp = await serveSmtp(t, {
      username: 'me',
      onAuth: ({ password }, _, done) => done(new Error(`Wrong: ${password} ${btoa(password)}`)),
    });
    const secrets = [
      'TELEGRAM_TOKEN',
      'NTFY_TOKEN',
      'SMTP_PASSWORD',
      'WEBHOOK_TOKEN',
      'CALDAV_PASSWORD',
      'GOOGLE_CLIENT_SECRET',
      'GOOGLE_REFRESH_TOKEN',
    ];
    const home = makeWorld(t, {
      config: `calendars: ["${site.url}/private-MARKED/a.ics", { secret: WORK_URL }]
travel: { itinerary: "${site.url}/feed?key=MARKED" }
ping_url: "${site.url}/MARKED-uuid"
google: { client_id: id, base_url: "${site.url}" }
caldav: { url: "${site.url}/dav/", username: me }
channels:
  telegram: { chat_id: 1, base_url: "${site.url}" }
  ntfy: { topic: MARKED-topic, base_url: "${site.url}" }
  email: { to: me@example.com, host: ${smtp.host}, port: ${smtp.port}, username: me }
  webhook: { url: "${site.url}/hook/MARKED" }`,
      files: {
        'secrets.env': `${secrets.map((name, n) => `DAYBELL_${name}=${n}:MARKED${name}\n`).join('')}DAYBELL_WORK_URL=${site.url}/MARKED/b.ics\n`,
      },
    });

    const seen = [];
    const argumentsOf = (pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
      } catch {
        return '';
      }
    };
    async function watch(...args) {
      const { child, ended } = startNode(t, [DAYBELL, ...args, '--home', home.path]);
      for (; child.exitCode === null && child.signalCode === null; await sleep(20))
        seen.push(...[child.pid, ...processesUnder(child.pid)].map(argumentsOf));
      const { stdout, stderr } = await ended;
      seen.push(stdout, stderr);
    }
    for (const [day, code] of [200, 302, 400, 401, 500, 0].entries()) {
      status = code;
      const now = `2027-01-1${day}T17:50Z`;
      // One day goes through real processes, to see their arguments and all that they print.
      if (code === 401) {
        for (const command of ['tick', 'doctor --send', 'outbox', 'status --json'])
          await watch(...command.split(' '), '--now', now);
        continue;
      }
      seen.push(await home.tick(now));
      for (const operation of [doctor, listOutbox, showStatus]) {
        const answer = await home.ask(operation, operation === doctor ? { send: true } : {}, now);
        seen.push(answer, answer.text());
      }
    }
    for (const command of [
      'inbox',
      'activity --json',
      'secret list',
      'agenda',
      'task list',
      'service print --kind systemd',
    ])
      await watch(...command.split(' '));

    const { 'config.yaml': _, 'secrets.env': __, ...written } = home.snapshot();
    const everything = JSON.stringify([seen, written]);
    t.ok(site.requests.filter(({ url }) => url.includes('MARKED')).length > 30, 'the secrets were in use');
    t.match(everything, /telegram refused a message.*daybell connect google/s);
    t.same([...new Set(everything.match(/.{0,60}(MARKED|TUFSS0VE|1BUktFR|NQVJLRU).{0,20}/g))], []);
  },
);
