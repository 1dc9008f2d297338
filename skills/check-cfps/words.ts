import { plainWords } from '../../rules/words.ts';

export const wordsOf = (text: string) => plainWords(text).join(' ');

export const squashed = (text: string) => plainWords(text).join('');

/** One feed writes "JavaLand 2027" or "JavaLand '27" where the other writes "JavaLand". */
export function withoutYear(name: string): string {
  return name.replace(/(?<!\d)20\d\d(?!\d)|['’]\d\d\b/g, ' ');
}
