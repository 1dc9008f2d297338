import { messageOf } from '../../rules/errors.ts';
import { SECOND } from '../../rules/time.ts';
import { count } from '../../rules/wording.ts';
import { resolveSource } from '../../state/home.ts';
import type { Context, SkillResult } from '../_kit/skill.ts';
import { readFolder } from './folder.ts';
import type { checkOrders, Options } from './manifest.ts';
import { merge } from './merge.ts';
import { raiseFlags } from './raise.ts';
import { readMail } from './read-mail.ts';
import type { Source } from './source.ts';
import { type Order, orders } from './state.ts';
import { HOW_TO_CONFIGURE } from './wording.ts';

type Run = Context<typeof checkOrders>;

// No batch is begun after this, which leaves the last one time to end within the skill's limit.
const READING_TIME = 90 * SECOND;
// A dry run keeps nothing, so it need only show that the mail can be read.
const DRY_READING_TIME = 3 * SECOND;

async function sourcesOf({ state, home, secrets, now }: Run, { folder, imap }: Options) {
  const cursors = await state.read(orders);
  const sources = new Map<string, Source>();
  if (folder) sources.set('the folder', readFolder(resolveSource(home, folder), cursors.files));
  if (imap) sources.set(imap.host, (await import('./imap.ts')).readMailbox(imap, secrets, cursors.imap, now));
  return sources;
}

async function readSources(context: Run, options: Options) {
  const { state, now, zone, clock, dryRun } = context;
  const deadline = now + (dryRun ? DRY_READING_TIME : READING_TIME);
  const tally = { read: 0, skipped: 0, unread: 0 };
  const failures: string[] = [];

  for (const [name, source] of await sourcesOf(context, options)) {
    let left = 0;
    try {
      for await (const { messages, cursor, unread } of source) {
        const found: Order[] = [];
        for (const bytes of messages) {
          const said = bytes && (await readMail(bytes, options, zone).catch(() => undefined));
          tally[said ? 'read' : 'skipped']++;
          found.push(...(said ?? []));
        }
        await state.update(orders, (stored) => ({
          ...stored,
          ...cursor,
          orders: merge(stored.orders, found),
          caught_up: false,
        }));
        left = unread;
        if (clock() >= deadline) break;
      }
    } catch (error) {
      failures.push(`Mail from ${name} was not read: ${messageOf(error)}.`);
    }
    tally.unread += left;
  }
  return { tally, failures };
}

export async function run(context: Run): Promise<SkillResult> {
  const { options, state } = context;
  if (!options?.imap && !options?.folder) return { summary: HOW_TO_CONFIGURE, data: { configured: false } };

  const { tally, failures } = await readSources(context, options);
  const isCaughtUp = failures.length === 0 && tally.unread === 0;
  if (failures.length === 0) await state.update(orders, (stored) => ({ ...stored, caught_up: isCaughtUp }));
  const flagged = await raiseFlags(context, isCaughtUp);
  if (failures.length > 0) throw new Error(failures.join(' '));

  const backlog = tally.unread > 0 ? ` The next run has ${tally.unread} more to read.` : '';
  return {
    summary: `Read ${count(tally.read, 'message')} and flagged ${count(flagged.length, 'order')}.${backlog}`,
    wakeAgent: flagged.length > 0,
    data: { configured: true, ...tally, flagged },
    warnings: tally.skipped > 0 ? [`Skipped ${count(tally.skipped, 'malformed message')}.`] : [],
  };
}
