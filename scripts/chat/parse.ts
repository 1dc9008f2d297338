// Finds the form that a typed command has, and the tool's input.
import { fixedWords } from '../../rules/wording.ts';
import type { Form } from './forms.ts';

export interface Reading {
  form: Form;
  /** What followed the fixed words. */
  rest: string;
  input: Record<string, string | boolean>;
  isComplete: boolean;
}

// A phone turns "--" into a dash, and straight quotes into curly ones.
const DASHES = '(?<=^|\\s)(?:--|[—–])';
const VALUE = '[=\\s]\\s*(?:["“]([^"”]*)["”]|(\\S+))';

function takeOptions({ options }: Form, typed: string) {
  const given: Reading['input'] = {};
  const words = options.reduce((text, { name, value: takesValue }) => {
    const pattern = new RegExp(`${DASHES}${name}${takesValue ? VALUE : '(?=\\s|$)'}`, 'i');
    return text.replace(pattern, (_, quoted, bare) => {
      given[name] = takesValue ? (quoted ?? bare) : true;
      return '';
    });
  }, typed);
  return { given, words: words.trim() };
}

function read(form: Form, rest: string): Reading | undefined {
  const { given: input, words } = takeOptions(form, rest);
  const places = [...form.usage.matchAll(/([<[])(\w+)/g)];
  if (places.length === 0 && words) return undefined;
  let left = words;
  let isComplete = true;
  for (const [index, [, bracket, name = '']] of places.entries()) {
    const value = index === places.length - 1 ? left : (left.split(/\s/, 1)[0] ?? '');
    left = left.slice(value.length).trim();
    if (value) input[name] = value;
    else if (bracket === '<') isComplete = false;
  }
  return { form, rest, input, isComplete };
}

/** The readings that take the most words as fixed. Only /snooze has several, since it serves three tools. */
export function readCommand(forms: readonly Form[], typed: string): Reading[] {
  const found = forms.flatMap((form) =>
    [...new Set([fixedWords(form.usage), ...(form.cli ? [`/${form.cli}`] : [])])].flatMap((words) => {
      const [start] = new RegExp(`^${words.replaceAll(' ', '\\s+')}(\\s+|$)`, 'i').exec(typed) ?? [];
      const reading = start && read(form, typed.slice(start.length));
      return reading ? [{ reading, rank: 2 * words.split(' ').length + Number(reading.isComplete) }] : [];
    }),
  );
  const best = Math.max(...found.map(({ rank }) => rank));
  return found.filter(({ rank }) => rank === best).map(({ reading }) => reading);
}
