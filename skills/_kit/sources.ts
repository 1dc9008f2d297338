// What calendars and task lists have in common.

import { messageOf } from '../../rules/errors.ts';
import { formatSpan } from '../../rules/local-time.ts';
import { iso } from '../../rules/time.ts';
import { quote, withFullStop } from '../../rules/wording.ts';
import { stillTroubled, type Trouble } from '../../state/files/trouble.ts';
import { type Fault, faultOf } from './service-error.ts';
import type { Context } from './skill.ts';

/** In a dry run, no download is saved as the last good copy. */
export type Reader = Pick<Context, 'home' | 'now' | 'settings' | 'secrets' | 'dryRun'>;

export interface SourceProblem {
  source: string;
  /** Names the source, the place and the remedy. */
  text: string;
  /** `whole`: nothing was read. `stale`: an older copy was. `part`: all but some entries were. */
  extent: 'whole' | 'stale' | 'part';
  /** The one event that it concerns, if that is known. */
  uid?: string;
  /** Present when an outside service failed. `cause` is `text` without what stood in. */
  service?: { fault: Fault; cause: string };
}

export interface EntryFault {
  text: string;
  uid?: string;
}

/** A path as the owner knows it: short when it is inside the home. */
export function shortPath(home: string, text: string): string {
  return text.replaceAll(`${home}/`, '');
}

/** A file is within its folder, and a calendar within its account. */
export function isWithin(source: string, outer: string): boolean {
  return source === outer || source.startsWith(`${outer}/`);
}

export function skippedEvent(title: string | undefined, why: string): string {
  return `${title ? `the event ${quote(title)}` : 'an event'} was skipped: ${why}. Fix or delete it.`;
}

const MOST_NAMED = 5;

/** Names the first few faults of a source and counts the rest, so a broken file cannot flood a brief. */
export function partProblems(source: string, faults: readonly EntryFault[]): SourceProblem[] {
  const named = faults.slice(0, MOST_NAMED).map(({ text, uid }) => ({ text: `${source}, ${text}`, uid }));
  const rest =
    faults.length > MOST_NAMED ? [{ text: `${source}: and ${faults.length - MOST_NAMED} more faults.` }] : [];
  return [...named, ...rest].map((fault) => ({ source, extent: 'part', ...fault }));
}

/** `copiedAt` is when the copy that stands in for the source was made, if there is one. */
export function serviceProblem(
  source: string,
  error: unknown,
  { now, secrets }: Reader,
  copiedAt?: number,
): SourceProblem {
  const cause = withFullStop(`${source}: ${secrets.redact(messageOf(error))}`);
  const fallback =
    copiedAt === undefined ? '' : ` Showing its last good copy, from ${formatSpan(now - copiedAt)} ago.`;
  return {
    source,
    text: cause + fallback,
    extent: fallback ? 'stale' : 'whole',
    service: { fault: faultOf(error), cause },
  };
}

export function troublesAfter(
  before: readonly Trouble[],
  problems: readonly SourceProblem[],
  now: number,
): Trouble[] {
  return problems.flatMap(({ source: name, service }) =>
    service
      ? stillTroubled(
          before.find((known) => known.name === name),
          { name, text: service.cause, fault: service.fault, since: iso(now) },
        )
      : [],
  );
}
