import { describeSchedule } from '../../rules/schedule.ts';
import { table } from '../../rules/wording.ts';
import { command } from '../../skills/_kit/command.ts';
import { livenessOf } from '../runner/liveness.ts';
import type { Session } from '../runner/session.ts';
import { describeLast, describeNext, timetableJson, timetableOf } from '../runner/timetable.ts';
import { newSkill } from './new-skill.ts';

export const listSkills = command({
  usage: 'skill list',
  isDefault: true,
  summary: 'list the built-in skills, your own and your commands, and what is wrong with any',
  whenConfigIsBroken: 'warn',
  async run(session: Session) {
    const timetable = await timetableOf(session);
    const liveness = await livenessOf(session, timetable);
    const working = timetable.skills
      .filter(({ skill }) => !skill.fault)
      .sort((a, b) => Number(!!a.skill.own) - Number(!!b.skill.own))
      .map((entry) => {
        const { name, own, source, schedule } = entry.skill;
        const kind = own ?? 'built-in';
        const when = schedule ? describeSchedule(schedule) : null;
        return {
          json: {
            name,
            kind,
            source: source ?? null,
            schedule: when,
            problem: null,
            ...timetableJson(entry),
          },
          row: [
            name,
            kind,
            when ?? (own ? 'by hand' : 'when needed'),
            describeLast(entry.record, timetable),
            entry.next ? describeNext(entry.next, timetable, liveness) : '',
          ],
          failure: own && entry.record.last?.outcome !== 'ok' && entry.record.last?.detail,
        };
      });
    const broken = session.ownSkills.filter(({ fault }) => fault);

    const text = () => {
      const rows = [
        ...working.map(({ row }) => row),
        ...broken.map(({ name, kind }) => [name, kind, 'broken']),
      ];
      const notes = [
        ...working.flatMap(({ json, failure }) => (failure ? `• ${json.name}: ${failure}` : [])),
        ...broken.map(({ name, fault }) => `• ${name}: ${fault}`),
        ...(session.ownSkills.length > 0 ? [] : ['Write one of your own with `daybell skill new <name>`.']),
      ];
      return [table([['Skill', 'Kind', 'Schedule', 'Last run', 'Next run'], ...rows]), notes.join('\n')]
        .join('\n\n')
        .trimEnd();
    };
    const unknown = { schedule: null, standing: null, last: null, next: null };
    return {
      json: [
        ...working.map(({ json }) => json),
        ...broken.map(({ name, kind, source, fault }) => ({
          name,
          skill: name,
          kind,
          source,
          problem: fault,
          ...unknown,
        })),
      ],
      text,
    };
  },
});

export const summary = 'list skills, and write one of your own';
export default [listSkills, newSkill];
