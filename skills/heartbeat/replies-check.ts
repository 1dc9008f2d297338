// Sends the chat replies that the poller left unsent, and reports lost replies and a failing chat.
import * as z from 'zod/mini';
import { formatMoment } from '../../rules/local-time.ts';
import { iso, SECOND } from '../../rules/time.ts';
import { count, withFullStop } from '../../rules/wording.ts';
import { type SessionState, sessionState } from '../../state/files/session-state.ts';
import { stillTroubled } from '../../state/files/trouble.ts';
import { isPolled, sendAbandoned } from '../_kit/replies.ts';
import { requireSecret, ServiceError } from '../_kit/service-error.ts';
import type { Context } from '../_kit/skill.ts';
import { callBot, NO_CHANNEL, type Post, TELEGRAM_TOKEN } from '../_kit/telegram.ts';
import type { Check } from './check.ts';
import type { heartbeat } from './manifest.ts';
import { CHANNEL_OUTAGE, isOutage } from './service-checks.ts';

type Heartbeat = Context<typeof heartbeat>;

const SENDING_TIME = 10 * SECOND;
const LOSSES_NAMED = 5;

async function post({ settings, secrets }: Heartbeat, message: Post): Promise<unknown> {
  const telegram = settings.chat && settings.channels?.telegram;
  if (!telegram) throw new ServiceError('chat was switched off', 'refused');
  const api = { token: requireSecret(secrets, TELEGRAM_TOKEN), baseUrl: telegram.base_url, secrets };
  return callBot(api, 'sendMessage', message, z.object({ message_id: z.number() }));
}

function lossNotice(losses: SessionState['lost'], zone: string): string {
  const lines = losses
    .slice(0, LOSSES_NAMED)
    .map(
      ({ command, sender, at, why }) =>
        `• ${command} from ${sender}, ${formatMoment(Date.parse(at), zone)}: ${withFullStop(why)}`,
    );
  return [
    `${count(losses.length, 'chat reply', 'chat replies')} could not be sent. What was asked may have been done all the same.`,
    ...lines,
    ...(losses.length > lines.length ? [`• and ${losses.length - lines.length} more`] : []),
  ].join('\n');
}

/** The key is saved first, so that a run that dies after queuing its message repeats none of it. */
async function reportLosses({ state, send, zone }: Heartbeat): Promise<void> {
  if ((await state.read(sessionState)).lost.length === 0) return;
  const { after } = await state.update(sessionState, (file) => {
    const told_in = `lost:${file.lost.find((loss) => !loss.told_in)?.id}`;
    return { ...file, lost: file.lost.map((loss) => (loss.told_in ? loss : { ...loss, told_in })) };
  });
  for (const [key, losses] of Map.groupBy(after.lost, ({ told_in }) => told_in ?? '')) {
    await send({ key, text: lossNotice(losses, zone), urgency: 'alert' });
    await state.update(sessionState, (file) => ({
      ...file,
      lost: file.lost.filter(({ told_in }) => told_in !== key),
    }));
  }
}

/** Counted as a passing fault, since a daemon that is just starting has no poller yet either. */
function noticeAbsence(file: SessionState, now: number): SessionState {
  if (isPolled(file)) return file;
  const text = 'nothing is reading the bot’s messages. Run `daybell start` or `daybell chat`';
  const before = file.trouble?.name === 'poller' ? file.trouble : null;
  const trouble = stillTroubled(before, { name: 'poller', text, fault: 'passing', since: iso(now) });
  return { ...file, trouble };
}

export const checkReplies: Check = async (context, open) => {
  const { state, settings, clock, now, dryRun } = context;
  if (!dryRun) await sendAbandoned({ state, clock, post: (message) => post(context, message) }, SENDING_TIME);
  await reportLosses(context);

  if (!settings.chat) {
    // Old trouble is dropped, or it would be reported when chat is switched on again.
    if ((await state.read(sessionState)).trouble)
      await state.update(sessionState, (file) => ({ ...file, trouble: null }));
    return [];
  }
  const finding = (why: string) => [
    { id: 'chat', text: `Chat is not working: ${withFullStop(why)}`, cleared: 'chat has no fault now.' },
  ];
  if (!settings.channels?.telegram) return finding(NO_CHANNEL);
  const { trouble } = (await state.update(sessionState, (file) => noticeAbsence(file, now))).after;
  const isRaised =
    trouble &&
    (trouble.fault !== 'passing' ||
      isOutage(trouble, now, CHANNEL_OUTAGE) ||
      open.some(({ id }) => id === 'chat'));
  return isRaised ? finding(trouble.text) : [];
};
