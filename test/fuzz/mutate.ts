// Valid samples, damaged a little. DAYBELL_FUZZ=50:7 runs fifty times the usual cases, from seed 7.
import * as fc from 'fast-check';
import t from 'tap';
import { UsageError } from '../../rules/errors.ts';

const [scale, seed = 2027] = (process.env.DAYBELL_FUZZ ?? '1').split(':').map(Number);
if (scale > 1) t.setTimeout(0);

const TOKENS = [
  ...' \t\n\r"\'`\\/:;,.=#*&!|<>()[]{}-+%@~?019xTZ',
  ...'\0\x1b\x7f\x85\xa0\u2028\u202e\u200b\ufeff“”–İßé٣３日😀📅✅',
  ...['\r\n', '\r\n ', '\n\n', '  ', ' #', '```', '<!--', '//', '/*', '$&', '\\ud800', '&#27;', '&#x202e;'],
  ...['00', '-1', '31', '60', '9999', '99999999999999999999', '1e999', 'null', '__proto__', 'constructor'],
];

/** Each edit deletes, repeats or recases a stretch, or puts a token or a piece of a sample in its place. */
export function mutated(...samples) {
  const pieces = samples.flatMap((sample) => [...sample.split(/(?<=\n)/), ...sample.split(/\b/)]);
  const swap = fc.oneof(fc.constantFrom(...TOKENS), fc.constantFrom(...pieces)).map((piece) => () => piece);
  const alter = fc.constantFrom(
    () => '',
    (old) => old + old,
    (old) => old.toUpperCase(),
  );
  const edit = fc.tuple(
    fc.noBias(fc.nat(9999)),
    fc.constantFrom(0, 0, 1, 1, 2, 5, 20),
    fc.oneof({ arbitrary: swap, weight: 3 }, alter),
  );
  return fc.tuple(fc.constantFrom(...samples), fc.array(edit, { maxLength: 4 })).map(([sample, edits]) =>
    edits
      .reduce((text, [place, length, change]) => {
        const at = place % (text.length + 1);
        return text.slice(0, at) + change(text.slice(at, at + length)) + text.slice(at + length);
      }, sample)
      .replace(/\p{Cs}/gu, ''),
  );
}

export function holds(name, runs, inputs, check) {
  t.test(name, async (t) => {
    const numRuns = Math.ceil(runs * scale);
    const property = fc.property(...inputs, async (...values) => void (await check(...values)));
    await fc.assert(property, { seed, numRuns, includeErrorInReport: true });
    t.pass(`${numRuns} cases`);
  });
}

export const isInert = (text) => !/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/u.test(text);

/** The result, or undefined after a refusal of the given kind whose words are safe to print. */
export async function unlessRefused(attempt, Refusal = UsageError) {
  try {
    return await attempt();
  } catch (error) {
    const isRefusal = error.constructor === Refusal || error instanceof UsageError;
    if (isRefusal && error.message.split('\n').every(isInert)) return undefined;
    throw error;
  }
}
