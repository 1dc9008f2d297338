import { stripVTControlCharacters } from 'node:util';
import { secretsOf } from '../../../state/secrets.ts';
import type { Job } from '../job.ts';

const UNSAFE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Makes a program's output fit to keep and show: the lines a terminal would be left with, and no secret. */
export function cleanerFor({ home, settings }: Pick<Job, 'home' | 'settings'>): (text: string) => string {
  const secrets = secretsOf(home, settings);
  return (text) =>
    secrets.redact(
      stripVTControlCharacters(text)
        .split('\n')
        .map((line) => line.split('\r').findLast(Boolean) ?? '')
        .join('\n')
        .replace(UNSAFE, ''),
    );
}
