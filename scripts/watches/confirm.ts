// `watch add` at the command line, which is the only place that asks.
import { UsageError } from '../../rules/errors.ts';
import { print, warn } from '../cli/output.ts';
import type { Operation } from '../operations/operation.ts';
import { addWatch, type Unconfirmed } from '../operations/watches.ts';
import { planText } from './plan.ts';

async function addOnceConfirmed(...[session, input]: Parameters<Operation>): ReturnType<Operation> {
  const answer = await addWatch(session, input);
  const { confirm, plan } = answer.json as Partial<Unconfirmed>;
  if (!confirm || !plan || session.mode === 'preview') return answer;

  const { json } = input as { json?: boolean };
  for (const warning of answer.warnings ?? []) warn(warning);
  print(json ? JSON.stringify(answer.json) : planText(plan));
  if (json || !process.stdin.isTTY || !process.stdout.isTTY)
    throw new UsageError(`Nothing was added. To confirm, run: ${confirm.command}`);
  if (!(await (await import('../setup/prompts.ts')).askYes('Watch it?')))
    throw new Error('Nothing was added.');
  const added = await addWatch(session, confirm.input);
  // The plan is already on the screen.
  return { ...added, text: () => added.text().replace(/^.*?\n\n/s, '') };
}

export const askAndAddWatch: Operation = Object.assign(addOnceConfirmed, { input: addWatch.input });
