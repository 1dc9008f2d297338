import { count } from '../../rules/wording.ts';
import type { Context, SkillResult } from '../_kit/skill.ts';
import { outlastingStop } from '../_kit/stopping.ts';
import { drain } from './drain.ts';
import { channelNames } from './due.ts';
import { fanOut } from './fan-out.ts';
import type { deliver } from './manifest.ts';

export async function run(context: Context<typeof deliver>): Promise<SkillResult> {
  const { delivered, held } = await fanOut(context);

  // Side by side, so that one dead channel delays no other.
  const names = context.dryRun ? [] : channelNames(context.settings);
  // A stop waits for the acknowledgement of what is on its way, which would otherwise be sent again.
  const channels = await outlastingStop(async (isStopped) => {
    const draining = names.map(async (channel) => ({
      channel,
      ...(await drain(channel, { ...context, isStopped })),
    }));
    await Promise.allSettled(draining);
    return Promise.all(draining);
  });

  const failures = channels.flatMap(({ channel, failures }) =>
    failures.map((failure) => ({ channel, ...failure })),
  );
  const warnings = new Set<string>();
  for (const { channel, id, text, fault } of failures) {
    context.record({ kind: 'failure', subject: channel, detail: `${id}: ${text}` });
    if (fault === 'passing')
      context.record({ kind: 'retry', subject: channel, detail: `${id} stays queued` });
    warnings.add(`${channel} ${fault === 'passing' ? 'will be tried again' : 'refused a message'}: ${text}.`);
  }
  const lines = [
    `Delivered ${count(delivered.length, 'message')} to the inbox${held ? `, with ${held} held for quiet hours` : ''}.`,
    ...channels.flatMap(({ channel, sent }) => (sent.length > 0 ? `Sent ${sent.length} by ${channel}.` : [])),
  ];
  return {
    summary: lines.join(' '),
    needsAttention: failures.some(({ fault }) => fault !== 'passing'),
    warnings: [...warnings],
    data: { delivered, held, channels },
  };
}
