import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import t from 'tap';
import { busyHome, MARKUP, serve } from '../support/dashboard.ts';
import { needs } from '../support/radicale.ts';
import { serveOnLoopback } from '../tools/stand-ins/fixture.ts';

const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
];

// Runs in the page. It is a string because the loader adds helpers of its own to a function.
const TEXT_UNDER_AA = `(() => {
  const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
    .map((part) => part / 255).map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4))
    .reduce((sum, part, index) => sum + part * [0.2126, 0.7152, 0.0722][index], 0.05);
  const ground = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === 'rgba(0, 0, 0, 0)' ? ground(element.parentElement) : colour;
  };
  return [...document.querySelectorAll('body *:not(svg *, .unseen)')].filter((element) => {
    const [dark, light] = [getComputedStyle(element).color, ground(element)].map(luminance).sort((a, b) => a - b);
    return light / dark < (element.matches('.mark') ? 3 : 4.5);
  }).map((element) => element.outerHTML.slice(0, 80));
})()`;

t.test('in Chromium', needs('chromium'), async (t) => {
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  const [browser, home] = await Promise.all([chromium.launch({ executablePath, args: QUIET }), busyHome(t)]);
  t.teardown(() => browser.close());
  const { url, origin, base } = await serve(t, home);
  const page = await browser.newPage();
  const complaints = [];
  page.on('console', (message) => complaints.push(message.text()));
  const asked = [];
  page.on('request', (request) => asked.push(request.url()));
  await page.goto(url);

  await t.test(
    'it gives a verdict, with no script, no outside asset and no token in the address',
    async (t) => {
      t.equal(page.url(), origin + base);
      t.equal(await page.innerText('h1'), 'Running, but it needs you');
      t.match(await page.innerText('.next'), /Today 23:00\s+nightly-housekeeping.*Clocks move to Berlin/s);
      t.same(asked, [url, origin + base]);
      t.same(complaints, []);
      t.equal(await page.locator('script, img').count(), 0);
      t.notOk(await page.isVisible('.waiting'));
    },
  );

  await t.test('outside text is text, and only a web address is a link', async (t) => {
    for (const id of ['#today', '#watches']) t.match(await page.innerText(id), MARKUP);
    t.same(await page.locator('#watches a').allInnerTexts(), ['example/atlas#7']);
  });

  await t.test('a reason opens by click and by keyboard', async (t) => {
    const shown = page.locator(':popover-open');
    await page.getByLabel('Time zone, Saturday 9 January: To Berlin').click();
    t.match(await shown.innerText(), 'will move from UTC to Europe/Berlin');
    await page.keyboard.press('Escape');
    t.equal(await shown.count(), 0);

    await page.getByLabel('morning-brief, Wednesday 6 January: On time').focus();
    for (const key of ['Shift+Tab', 'Enter']) await page.keyboard.press(key);
    t.match(await shown.innerText(), /Late.*2 hours after it was due at 08:00/s);
    await page.keyboard.press('Escape');
  });

  await t.test('the buttons do what the commands do', async (t) => {
    const press = async (name) => {
      await Promise.all([page.waitForEvent('load'), page.getByRole('button', { name }).first().click()]);
      return page.getByRole('status').innerText();
    };
    t.match(await press('Dismiss'), 'is silenced until Thu 7 Jan 08:35');
    t.equal(home.json('state/dismissals.json').dismissed.length, 1);
    t.match(await press('Report again'), 'will be reported again');
    await press('Pause');
    t.match(home.json('state/watches.json').watches[0], { id: 'atlas-7', status: 'paused' });
    await press('Approve');
    t.match(home.read('todo.txt'), 'Renew the passport by 29 January due:2027-01-29');
    home.hook.status = 200;
    t.match(await press('Retry: Brief: Wednesday'), 'Sent 1 of 1 message');
    t.ok(home.hook.received.includes('morning-brief:2027-01-06'));
  });

  await t.test('both pages fit a phone, and have AA contrast in light and dark', async (t) => {
    await page.setViewportSize({ width: 360, height: 740 });
    for (const path of ['', 'contract']) {
      await page.goto(origin + base + path);
      t.equal(await page.evaluate('document.documentElement.scrollWidth'), 360);
      for (const colorScheme of ['light', 'dark']) {
        await page.emulateMedia({ colorScheme });
        t.same(await page.evaluate(TEXT_UNDER_AA), [], `/${path} in ${colorScheme}`);
      }
    }
  });

  await t.test('focus on a name in the contract shows its lines', async (t) => {
    await page.mouse.move(0, 0);
    t.equal(await page.locator('.lit:visible').count(), 0);
    await page.getByRole('img', { name: 'tz-sync: writes task-tz-state.json', exact: true }).focus();
    t.equal(await page.locator('.lit:visible path.writes').count(), 1);
  });

  await t.test('another local server gets no cookie, and its link to the dashboard works', async (t) => {
    const cookies = [];
    const other = await serveOnLoopback((request, reply) => {
      cookies.push(request.headers.cookie);
      reply.setHeader('content-type', 'text/html').end(`<a href="${url}">Open</a>`);
    });
    t.teardown(other.close);
    await page.goto(other.url);
    t.same([...new Set(cookies)], [undefined]);

    await page.context().clearCookies();
    await page.goto(other.url.replace('127.0.0.1', 'localhost'));
    await page.click('a');
    await page.waitForURL(origin + base);
    t.ok(await page.isVisible('#timeline'));
  });
});
