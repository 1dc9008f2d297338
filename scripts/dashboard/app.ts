// The dashboard's pages and actions.

import { setImmediate as nextTurn } from 'node:timers/promises';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { stream } from 'hono/streaming';
import { messageOf } from '../../rules/errors.ts';
import { uniqueId } from '../../state/unique-id.ts';
import { SKILLS } from '../runner/built-in.ts';
import { act, findAction, type Notice } from './actions.ts';
import { readBriefs } from './briefs.ts';
import { contractGraph } from './contract-graph.ts';
import { guard, type Keys } from './guard.ts';
import { type OpenSession, readOverview } from './readings.ts';
import { UNKNOWN } from './verdict.ts';
import { briefsView } from './views/briefs.ts';
import { contractPage } from './views/contract.ts';
import { OVERVIEW_END, overviewStart } from './views/overview.ts';
import { messagePage } from './views/page.ts';

const LARGEST_BODY = 8 * 1024;
const NOTICES_KEPT = 20;

export function dashboardApp(open: OpenSession, keys: Keys, port: number) {
  const { base } = keys;
  // What an action answered stays here, so that no link can put words on the page.
  let notices: (Notice & { id: string })[] = [];
  const app = new Hono();
  app.use(guard(keys, port));
  app.get('/', (c) => c.redirect(base, 303));

  app.get(base, async (c) => {
    const session = await open('preview');
    const notice = notices.find(({ id }) => id === c.req.query('done'));
    const overview = await readOverview(session);
    const start = await overviewStart(overview, notice);
    c.header('Content-Type', 'text/html; charset=UTF-8');
    c.header('Transfer-Encoding', 'chunked');
    // The briefs read calendars, which may be slow, so everything else is sent first.
    return stream(c, async (page) => {
      await page.write(String(start));
      await nextTurn();
      await page.write(`${await briefsView(await readBriefs(session), overview.isHalted)}${OVERVIEW_END}`);
    });
  });
  app.get(`${base}contract`, async (c) => {
    // The overview says why a home cannot be opened. The built-in skills' contract holds regardless.
    const roster = await open('preview').catch(() => ({ skills: SKILLS, ownSkills: [] }));
    return c.html(contractPage(contractGraph(roster)));
  });

  const limit = bodyLimit({
    maxSize: LARGEST_BODY,
    onError: (c) => c.html(messagePage('Nothing was done', 'That request is larger than 8 KiB.'), 413),
  });
  app.post(`${base}:action`, limit, async (c) => {
    const command = await findAction(c.req.param('action') ?? '');
    if (!command) return c.notFound();
    const form = Object.fromEntries(new URLSearchParams(await c.req.text()));
    const notice = { id: uniqueId(), ...(await act(open, command, form)) };
    notices = [...notices, notice].slice(-NOTICES_KEPT);
    return c.redirect(`${base}?done=${notice.id}`, 303);
  });

  app.notFound((c) => c.html(messagePage('There is no such page', 'Go back to the overview.'), 404));
  app.onError((error, c) => c.html(messagePage(UNKNOWN, messageOf(error), 'Overview'), 500));
  return app;
}
