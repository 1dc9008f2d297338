import * as fc from 'fast-check';
import t from 'tap';
import { differenceOf, revert } from '../../state/revert.ts';

const stored = (value) => JSON.parse(JSON.stringify(value));
const takenBack = (value, before, after) => {
  const difference = differenceOf(before, after);
  return difference ? revert(value, stored(difference)) : value;
};

// Few names and values, so that two draws have much in common.
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(0, 1, 'a', null),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.dictionary(fc.constantFrom('id', 'a', 'b'), tie('value')),
  ),
}));

t.test('any run of changes is taken back exactly', async (t) => {
  const versions = fc.array(value.map(stored), { minLength: 2, maxLength: 4 });
  const property = fc.property(versions, (all) => {
    const first = all.reduceRight((present, before, index) => takenBack(present, before, all[index + 1]));
    return differenceOf(first, all[0]) === undefined;
  });
  await t.resolves(fc.assert(property, { seed: 2027, numRuns: 3000 }));
});

t.test('what has changed since stands', async (t) => {
  const [a, b, c] = ['a', 'b', 'c'].map((id) => ({ id, status: 'open', told: false }));
  t.same(takenBack([b, c], [a, b], [b]), [a, b, c], 'an item that was added');
  t.same(takenBack([], [a], [{ ...a, told: true }]), [], 'one that was removed');
  t.same(
    takenBack([{ ...a, status: 'cancelled', told: true }], [a], [{ ...a, status: 'late', told: true }]),
    [{ ...a, status: 'cancelled' }],
    'a field',
  );
  t.same(takenBack([{ ...a, status: 'denied' }], [], [a]), [{ ...a, status: 'denied' }], 'an answer');
  t.same(takenBack([a, b], [a, b], [b]), [a, b], 'a change that was never made, or is already taken back');
  t.same(takenBack({ x: { done: [2] } }, { x: { done: [1] } }, {}), { x: { done: [1, 2] } }, 'one made anew');
});
