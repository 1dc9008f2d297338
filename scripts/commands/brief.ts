import * as z from 'zod/mini';
import { localDate } from '../../rules/local-time.ts';
import { type DailySchedule, occurrenceOn } from '../../rules/schedule.ts';
import { DAY_HELP, parseDateAhead } from '../../rules/typed-dates.ts';
import { daysFrom } from '../../skills/_kit/calendar/event.ts';
import { command } from '../../skills/_kit/command.ts';
import { option } from '../../skills/_kit/inputs.ts';
import { accessOf } from '../../skills/_kit/manifest.ts';
import type { Context } from '../../skills/_kit/skill.ts';
import { briefJson, composeBrief, PARTS, type Shows } from '../../skills/morning-brief/compose.ts';
import type { morningBrief } from '../../skills/morning-brief/manifest.ts';
import { openState } from '../../state/contract.ts';
import { briefPending } from '../../state/files/brief-pending.ts';
import { Store } from '../../state/store.ts';
import { SKILLS } from '../runner/built-in.ts';
import { contextFor } from '../runner/command-context.ts';
import { ask, findSkill } from '../runner/manifests.ts';
import type { Session } from '../runner/session.ts';
import { timetableOf } from '../runner/timetable.ts';

const BRIEF = 'morning-brief';

/** Runs each step that has a section, as a preview, so that asking leaves no mark on the next brief. */
async function previewSteps(session: Session, shows: Shows): Promise<Context['steps']> {
  const steps = session.skills.filter(({ name, stepOf }) => stepOf === BRIEF && shows(name));
  const previews = steps.map(async (step) => {
    if (await ask(session, step, 'isIdle')) return [];
    const { finished, detail } = await (await contextFor(session, step.name)).preview();
    return [
      [step.name, finished ? { data: finished.data } : { failure: detail ?? 'it did not finish' }] as const,
    ];
  });
  return Object.fromEntries((await Promise.all(previews)).flat());
}

/** The tool that guards each part of a brief. Any other part is only for the owner. */
const GUARDS = new Map([
  [PARTS.agenda, 'get_agenda'],
  [PARTS.tasks, 'list_tasks'],
  ...SKILLS.flatMap(({ name, brief }) => (brief?.guardedBy ? [[name, brief.guardedBy] as const] : [])),
]);

const input = z.object({
  day: option('date', `${DAY_HELP} (default: today)`),
  /** False spares the steps their requests. Only today's brief has them. */
  withSteps: z._default(z.boolean(), true),
});

export const brief = command({
  usage: 'brief [day]',
  summary: 'the brief',
  isToolOnly: true,
  input,
  tool: {
    name: 'get_brief',
    description: 'The brief for today, or a preview of another day’s. It sends nothing and changes nothing.',
    omits: ['withSteps'],
    chat: { keepsLayout: true },
  },
  async run(session: Session, asked, audience) {
    const { home, settings, secrets } = session;
    const now = session.clock();
    const here = await session.zone(now);
    const today = localDate(now, here);
    const date = parseDateAhead(asked.day ?? 'today', today);
    const skill = findSkill(session, BRIEF);
    const next = (await timetableOf(session, [skill])).skills[0]?.next;
    // Another day's brief is written where the owner will be that morning.
    const morning = occurrenceOn(date, skill.schedule as DailySchedule, here).dueAt;
    const zone = date === today ? here : await session.zone(morning);

    const shows = (part: string) => audience.seesAll || audience.may(GUARDS.get(part) ?? '');
    const steps = asked.withSteps && date === today ? await previewSteps(session, shows) : {};
    const state = openState(new Store(home, { preview: true }), accessOf(skill)) as Context<
      typeof morningBrief
    >['state'];
    // What is queued goes in the first brief that is sent.
    if (next && next.occurrence < date)
      await state.update(briefPending, (pending) => ({ ...pending, items: [] }));
    const sources = { home, now, settings, secrets, dryRun: true, state, steps, builtIn: SKILLS };
    const json = briefJson((await composeBrief(sources, daysFrom(date, zone), shows)).brief);
    // An item's id can hold the path of a task list.
    const queued = audience.seesAll
      ? json.queued
      : json.queued.map(({ section, text }) => ({ section, text }));
    // Without this, a part that was left out would read as empty.
    const withheld = [...GUARDS.values()].filter((tool) => !audience.may(tool));
    return { json: { ...json, queued, withheld }, text: () => json.text };
  },
});

export default [brief];
