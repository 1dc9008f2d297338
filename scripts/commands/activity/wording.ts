import { formatMoment } from '../../../rules/local-time.ts';
import { firstThree, oneLine, shortened, table } from '../../../rules/wording.ts';
import { type ActivityEntry, type ActivityEvent, subjectsOf } from '../../../state/activity.ts';

const LONGEST_EXCERPT = 100;

/** A row for each run, with its events beneath. `messages` holds the text of those it sent, by id. */
export function describeActivity(
  runs: readonly ActivityEntry[],
  messages: ReadonlyMap<string, string>,
): string {
  const describe = ({ kind, subject, detail, evidence = [] }: ActivityEvent) => {
    const message = kind === 'notification' && messages.get(detail);
    const what = message ? shortened(oneLine(message), LONGEST_EXCERPT) : detail;
    return [
      `  ${oneLine(`${kind}${subject ? ` ${firstThree(subjectsOf({ subject }))}` : ''}: ${what}`)}`,
      ...evidence.map((link) => `    ${oneLine(link)}`),
    ];
  };
  const rows = runs.map(({ started_at, zone, skill, occurrence, outcome, detail = '' }) =>
    [formatMoment(Date.parse(started_at), zone), skill, occurrence, outcome, detail].map(oneLine),
  );
  const [heading, ...lines] = table([['Started', 'Skill', 'For', 'Outcome'], ...rows]).split('\n');
  return [
    heading,
    ...runs.flatMap(({ events = [] }, index) => [lines[index], ...events.flatMap(describe)]),
  ].join('\n');
}
