import { formatMoment } from '../../rules/local-time.ts';
import { iso } from '../../rules/time.ts';
import { ZONE_REASONS } from '../../rules/whereabouts.ts';
import { count, table } from '../../rules/wording.ts';
import { type Answer, command } from '../../skills/_kit/command.ts';
import { undelivered } from '../../skills/deliver/undelivered.ts';
import { dismissals, isDismissed } from '../../state/files/dismissals.ts';
import { health } from '../../state/files/health.ts';
import { outbox } from '../../state/files/outbox.ts';
import { callHooks } from '../runner/hooks.ts';
import { LIVENESS_WORDS, type Liveness, livenessOf } from '../runner/liveness.ts';
import type { Session } from '../runner/session.ts';
import {
  describeLast,
  describeNext,
  type Timetable,
  timetableJson,
  timetableOf,
} from '../runner/timetable.ts';

function runsTable(timetable: Timetable, liveness: Liveness): string {
  const rows = timetable.skills.map(({ skill, record, verdict, next }) => [
    skill.name,
    describeLast(record, timetable),
    verdict?.standing === 'running'
      ? 'running now'
      : next
        ? describeNext(next, timetable, liveness)
        : skill.fault
          ? 'broken'
          : 'when needed',
  ]);
  return table([['Skill', 'Last run', 'Next run'], ...rows]);
}

/** For anyone but the owner. Problems, messages and even the names of skills tell of private things. */
function plainStatus(timetable: Timetable, { state, willRun }: Liveness): Answer {
  const { now, zone } = timetable;
  const isRunning = state === 'working';
  const rows = [
    ['Now', formatMoment(now, zone)],
    ['Zone', zone],
    ['Daybell', isRunning ? 'running' : LIVENESS_WORDS[state]],
  ];
  return {
    json: { now: iso(now), zone, running: isRunning, liveness: { state, will_run: willRun } },
    text: () => table(rows),
  };
}

export const status = command({
  usage: 'status',
  summary: 'show the zone, last and next runs, queued messages and problems',
  example: 'status --json',
  whenConfigIsBroken: 'fail',
  showsOnlyState: true,
  tool: {
    name: 'get_status',
    description:
      'The current time and zone, and whether Daybell is running. The owner also gets each skill’s runs and what needs attention.',
    chat: [
      {
        summary: 'the time, and how Daybell is doing',
        // Skills that are not set up would fill a phone's screen.
        reply: ({ text }) => text.replace(/^.* never +when needed\n/gm, ''),
      },
      {
        usage: '/tz',
        summary: 'the current zone',
        reply: ({ json }: { json: { zone: string; zone_reason?: string } }) =>
          `The zone is ${json.zone}${json.zone_reason ? ` (${json.zone_reason})` : ''}.`,
      },
    ],
  },
  async run(session: Session, _, audience) {
    const { asOwner: state, settings, home } = session;
    const timetable = await timetableOf(session);
    const { now, zone, source } = timetable;
    const liveness = await livenessOf(session, timetable);
    if (!audience.seesAll) return plainStatus(timetable, liveness);
    const silenced = await state.read(dismissals);
    const waiting = undelivered(await state.read(outbox), { settings, now, zone });
    const queued = waiting.filter(({ status }) => status === 'pending');
    const failed = waiting.filter(({ status }) => status !== 'pending');
    const known = (await state.read(health)).problems.map(({ id, text, since }) => ({ id, text, since }));
    const problems = known.filter(({ id }) => !isDismissed(silenced, id, now));
    const dismissed = silenced.dismissed.filter(({ problem }) => isDismissed(silenced, problem, now));
    const isWorking = liveness.state === 'working';
    const parts = await callHooks(session, 'status');

    const text = () => {
      const failedCounts = ['refused', 'expired']
        .flatMap((kind) => {
          const channels = failed.filter(({ status }) => status === kind).map(({ channel }) => channel);
          return channels.length > 0
            ? `${channels.length} ${kind} (${[...new Set(channels)].join(', ')})`
            : [];
        })
        .join(', ');
      const held = queued.filter((message) => message.held).length;
      const silence = dismissed.map(
        ({ problem, until }) => `${problem}${until ? ` until ${formatMoment(Date.parse(until), zone)}` : ''}`,
      );
      return [
        `${LIVENESS_WORDS[liveness.state]}. ${liveness.reason}`,
        '',
        table([
          ['Now', formatMoment(now, zone)],
          ['Zone', `${zone} (${ZONE_REASONS[source]})`],
          ['Home', home],
        ]),
        '',
        runsTable(timetable, liveness),
        '',
        `Queued: ${count(queued.length, 'message')}${held > 0 ? `, ${held} held for quiet hours` : ''}`,
        ...(failed.length > 0 ? [`Not delivered: ${failedCounts}. See \`daybell outbox\``] : []),
        ...parts.flatMap(({ line }) => line ?? []),
        `Problems: ${isWorking ? problems.length || 'none' : `unknown (${LIVENESS_WORDS[liveness.state].toLowerCase()})`}`,
        ...problems.map((problem) => `• ${problem.id}: ${problem.text.replaceAll('\n', '\n  ')}`),
        ...(silence.length > 0 ? [`Dismissed: ${silence.join(', ')}`] : []),
      ].join('\n');
    };
    const json = {
      zone,
      zone_source: source,
      zone_reason: ZONE_REASONS[source],
      home_zone: timetable.itinerary.home,
      now: iso(now),
      home,
      skills: timetable.skills.map(timetableJson),
      queued,
      undelivered: failed,
      problems,
      problems_current: isWorking,
      running: isWorking,
      liveness: { state: liveness.state, will_run: liveness.willRun, reason: liveness.reason },
      dismissed,
      ...Object.assign({}, ...parts.map((part) => part.json)),
    };
    return { json, text };
  },
});

export default [status];
