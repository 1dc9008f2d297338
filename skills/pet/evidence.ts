import { hash } from 'node:crypto';

/** What stands for a command's arguments in the activity log. */
export function evidenceOf(command: string, input: object): string[] {
  return [`sha256:${hash('sha256', JSON.stringify([command, input]))}`];
}
