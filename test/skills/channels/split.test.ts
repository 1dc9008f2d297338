import * as fc from 'fast-check';
import t from 'tap';
import { split, splitIntoNotifications, utf16Units } from '../../../skills/deliver/channels/split.ts';

const SEEDED = { seed: 20270104, numRuns: 500 };
const GRAPHEMES = ['a', '"', 'é', 'e\u0301', '語', '😀', '🇩🇪', '👩‍👩‍👧'];
const bytes = (most) => ({ most, sizeOf: (text) => Buffer.byteLength(text) });
const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), size: 'medium' });

t.test('parts fit their limit, are not blank, and lose only white space at a cut', async (t) => {
  const property = fc.property(
    textOf(...GRAPHEMES, ' ', '\n', '\n\n'),
    fc.oneof(fc.integer({ min: 2, max: 60 }).map(utf16Units), fc.integer({ min: 4, max: 90 }).map(bytes)),
    (text, limit) => {
      let rest = text;
      for (const part of split(text, limit)) {
        if (limit.sizeOf(part) > limit.most) return false;
        if (!part.trim() || !part.isWellFormed() || !rest.trimStart().startsWith(part.trimStart()))
          return false;
        rest = rest.trimStart().slice(part.trimStart().length);
      }
      return rest.trim() === '';
    },
  );
  await t.resolves(fc.assert(property, SEEDED));
});

t.test('a line that fits is never cut, and a longer one is cut between graphemes', async (t) => {
  const graphemesOf = (text) => [...new Intl.Segmenter('en').segment(text)].map(({ segment }) => segment);
  const line = fc.string({ unit: fc.constantFrom(...GRAPHEMES), minLength: 1, maxLength: 5 });
  const wholeLines = fc.property(
    fc.array(line),
    (lines) => split(lines.join('\n'), utf16Units(40)).join('\n') === lines.join('\n'),
  );
  const wholeGraphemes = fc.property(
    textOf(...GRAPHEMES),
    fc.integer({ min: 8, max: 30 }),
    (text, most) => split(text, utf16Units(most)).flatMap(graphemesOf).join() === graphemesOf(text).join(),
  );
  await t.resolves(fc.assert(wholeLines, SEEDED));
  await t.resolves(fc.assert(wholeGraphemes, SEEDED));
});

t.test('a part is filled to its limit, and keeps its blank lines and indents', async (t) => {
  t.same(split('ab\n\ncd\n\n ef', utf16Units(6)), ['ab\n\ncd', ' ef']);
  t.same(split(' \n\n', utf16Units(6)), []);
});

t.test('a short section moves whole to the next part, and a long line is cut between words', async (t) => {
  const today = 'Today\n09:00 Stand-up\n12:00 Lunch';
  t.same(split(`${today}\n\nTasks\n• Rent\n• Vet`, utf16Units(47)), [today, 'Tasks\n• Rent\n• Vet']);
  t.same(split(`Monday\n\n${today}`, utf16Units(35)), ['Monday\n\nToday\n09:00 Stand-up', '12:00 Lunch']);
  t.same(split('Join the call at example.com/a', utf16Units(24)), ['Join the call at', 'example.com/a']);
});

t.test(
  'megabytes in one line, one grapheme or many lines are split whole',
  { timeout: 30_000 },
  async (t) => {
    for (const text of ['😀'.repeat(1e6), `e${'\u0301'.repeat(1e6)}`])
      t.ok(split(text, utf16Units(4096)).join('') === text);
    t.equal(split('a\n'.repeat(2048 * 200), utf16Units(4096)).length, 200);
  },
);

t.test('a notification that continues a list repeats its heading', async (t) => {
  const tasks = ['• Pay the rent', '• Call the vet', '• Book a train'];
  t.same(splitIntoNotifications(['Monday', '', 'Overdue', ...tasks].join('\n'), utf16Units(40)), [
    'Monday\n\nOverdue\n• Pay the rent',
    'Overdue (continued)\n• Call the vet',
    'Overdue (continued)\n• Book a train',
  ]);
  t.same(splitIntoNotifications('Added: Lunch\nAdded: Tea', utf16Units(20)), ['Added: Lunch', 'Added: Tea']);
});
