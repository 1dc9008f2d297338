// Questions for a person at a terminal.
import { createInterface } from 'node:readline';
import { text as readAll } from 'node:stream/consumers';
import { confirm, isCancel, password, select, text } from '@clack/prompts';

async function answered<Value>(asking: Promise<Value>): Promise<Exclude<Value, symbol>> {
  const answer = await asking;
  if (isCancel(answer)) throw new Error('Stopped.');
  return answer as Exclude<Value, symbol>;
}

/** `check` throws to refuse an answer. */
function validator(check: (typed: string) => unknown) {
  return (typed = '') => {
    try {
      return typed.trim() ? void check(typed.trim()) : 'This cannot be empty.';
    } catch (error) {
      return (error as Error).message;
    }
  };
}

export async function askText(
  message: string,
  initialValue = '',
  check: (typed: string) => unknown = String,
): Promise<string> {
  return (await answered(text({ message, initialValue, validate: validator(check) }))).trim();
}

export async function askHidden(
  message: string,
  check: (typed: string) => unknown = String,
): Promise<string> {
  return (await answered(password({ message, validate: validator(check) }))).trim();
}

export async function askChoice<Value extends string>(
  message: string,
  labels: Record<Value, string>,
): Promise<Value> {
  const options = Object.entries<string>(labels).map(([value, label]) => ({ value, label }));
  return (await answered(select({ message, options }))) as Value;
}

export function askYes(message: string): Promise<boolean> {
  return answered(confirm({ message }));
}

/** One line, asked for on stderr so that stdout keeps to the result. Empty if the input ends first. */
export async function readAnswer(question: string): Promise<string> {
  process.stderr.write(`${question}\n> `);
  for await (const line of createInterface({ input: process.stdin })) return line.trim();
  return '';
}

/** Typed unseen at a terminal, or else piped in. */
export async function readSecretValue(name: string): Promise<string> {
  return process.stdin.isTTY ? askHidden(`Value of ${name}`) : (await readAll(process.stdin)).trim();
}
