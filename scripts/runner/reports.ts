// What a caller makes of the runner's reports.

import { isFailure } from '../../rules/run-record.ts';
import type { JobResult } from './job.ts';

export interface Report extends JobResult {
  skill: string;
  occurrence: string;
}

export function failuresIn(reports: readonly Report[]): string[] {
  return reports
    .filter(({ outcome }) => isFailure(outcome))
    .map(({ skill, detail }) => `${skill} failed: ${detail}`);
}

export function warningsIn(reports: readonly Report[]): string[] {
  return reports.flatMap(({ finished }) => finished?.warnings ?? []);
}
