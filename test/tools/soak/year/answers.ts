// What the stand-in calendar, feed and GitHub say, at a true time.
import { iso } from '../../../../rules/time.ts';
import { MEETING_LENGTH, type Plan } from './plan.ts';

export function calendarOf({ meetings }: Plan): string {
  const stamp = (at: number) => iso(at).replace(/[-:]/g, '');
  const events = meetings.map(
    ({ name, at }) =>
      `BEGIN:VEVENT\nUID:${name}\nSUMMARY:${name}\nDTSTART:${stamp(at)}\nDTEND:${stamp(at + MEETING_LENGTH)}\nEND:VEVENT\n`,
  );
  return `BEGIN:VCALENDAR\n${events.join('')}END:VCALENDAR\n`;
}

export function feedOf({ releases }: Plan, now: number): string {
  const items = releases
    .filter(({ at }) => at <= now)
    .slice(-10)
    .map(({ name }) => `<item><guid>${name}</guid><title>${name}</title></item>`);
  return `<rss version="2.0"><channel><title>Releases</title>${items.join('')}</channel></rss>`;
}

/** Each pull request has one check, which runs until it is merged. Its number is its place in the plan. */
export function gitHubAt({ merges }: Plan, path: string, now: number): object {
  const change = merges[Number(/\/pulls\/(\d+)/.exec(path)?.[1]) - 1];
  if (change) {
    const merged = change.at <= now;
    const refs = { head: { sha: 'c0ffee'.padEnd(40, '0') }, base: { ref: 'main' } };
    return { title: change.name, state: merged ? 'closed' : 'open', merged, mergeable: true, ...refs };
  }
  if (path.includes('/check-runs')) return { check_runs: [{ id: 1, name: 'build', status: 'in_progress' }] };
  if (path.includes('/search/')) return { total_count: 0, incomplete_results: false, items: [] };
  if (path.includes('/check-suites')) return { check_suites: [] };
  if (path.includes('/status')) return { statuses: [] };
  return path.includes('/rules/') ? [] : { protected: false };
}
