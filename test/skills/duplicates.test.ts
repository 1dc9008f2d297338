import * as fc from 'fast-check';
import t from 'tap';
import { findDuplicates, isRepeatedBy } from '../../skills/nightly-housekeeping/duplicates.ts';
import { parseLog } from '../../skills/nightly-housekeeping/log.ts';

const entry = (text) => parseLog(`- 09:00 ${text}\n`)[0];
const merges = (older, newer) => findDuplicates([entry(older), entry(newer)]).size === 1;

t.test('near-duplicates merge, in any script', async (t) => {
  for (const [older, newer] of [
    ['alpha beta gamma delta', 'alpha beta gamma epsilon'],
    ['UTC [chat] Renewed the car insurance policy online', 'renewed car insurance policy online today'],
    ['Called Ana about the roof repair quote', 'Finally called Ana about the roof repair quote!'],
    ['Paid 40 euros for the boiler service.', 'Paid 40 euros for boiler service'],
    ['Купил молоко и хлеб в магазине', 'Купил молоко и хлеб в магазине вечером'],
    ['今日は会議で予算について話した', '今日は会議で予算について少し話した'],
    ['Caf\u00e9 visit went well', 'Cafe\u0301 visit went well'],
  ]) {
    t.ok(merges(older, newer), `${older} / ${newer}`);
  }
});

t.test('entries that differ in a number, a name or a negation never merge', async (t) => {
  const around = 'about the long overdue kitchen renovation plan';
  for (const [older, newer] of [
    ['paid 40 euros', 'paid 400 euros'],
    ['paid $40', 'paid €40'],
    ['balance is -5', 'balance is 5'],
    ['paid 1.5', 'paid 15'],
    ['moved from 3 to 4', 'moved from 4 to 3'],
    ['meet at 5 am', 'meet at 5 pm'],
    ['bought two doors', 'bought three doors'],
    ['talk on monday', 'talk on tuesday'],
    ['Alice agreed', 'Bob agreed'],
    ['talked to Alice', 'talked to Alice and Bob'],
    ['spoke with alice', 'spoke with bob'],
    ['Ana told Ben', 'Ben told Ana'],
    ['chose plan A', 'chose plan'],
    ['Анна знает', 'Мария знает'],
    ['田中 さん', '佐藤 さん'],
    ['we are sure', 'we are not sure'],
    ['we do care', 'we don’t care'],
    ['happy', 'unhappy'],
    ['took morning pills', 'took evening pills'],
    ['came back positive', 'came back negative'],
    ['turned it on', 'turned it off'],
    ['sent it to sarah', 'sent it to james'],
    ['from savings to checking', 'from checking to savings'],
    ['allergic, peanuts', 'allergic, shellfish'],
    ['мы знаем', 'мы не знаем'],
    ['我 同意', '我 不同意'],
  ]) {
    t.ok(merges(`${older} ${around}`, `${older} ${around}`), 'it does merge with itself');
    t.notOk(merges(`${older} ${around}`, `${newer} ${around}`), `${older} / ${newer}`);
    t.notOk(merges(`${newer} ${around}`, `${older} ${around}`));
  }
});

t.test('nor do entries under 0.6, with no words, or tagged to outlast the newer', async (t) => {
  t.notOk(merges('alpha beta gamma delta', 'alpha beta gamma epsilon zeta'));
  t.notOk(merges('Купил 3 книги', 'Пробежал 3 километра'));
  t.notOk(merges('🎉', '🙁'));
  t.notOk(merges('spare key under flowerpot #permanent', 'spare key under flowerpot'));
  t.ok(merges('spare key under flowerpot', 'spare key under flowerpot #permanent'));
});

t.test('the indexed search finds what comparing every pair finds', async (t) => {
  const rare = fc.nat(90).map((n) => `w${String.fromCharCode(97 + (n % 26), 97 + Math.floor(n / 26))}`);
  const word = fc.oneof(
    {
      arbitrary: fc.constantFrom('red', 'green', 'blue', 'tall', 'wide', 'Ana', 'ana', 'Ben', 'not', 'the'),
      weight: 4,
    },
    { arbitrary: rare, weight: 1 },
  );
  let found = 0;
  await fc.assert(
    fc.property(fc.array(fc.array(word, { maxLength: 12 }), { minLength: 20, maxLength: 60 }), (texts) => {
      const entries = texts.map((words) => entry(words.join(' ')));
      const kept = [];
      for (const older of entries.toReversed())
        if (!kept.some((newer) => isRepeatedBy(older, newer))) kept.push(older);
      const repeated = findDuplicates(entries);
      found += repeated.size;
      return (
        entries.every((one) => repeated.has(one) !== kept.includes(one)) &&
        findDuplicates(kept.toReversed()).size === 0
      );
    }),
    { seed: 60, numRuns: 80 },
  );
  t.ok(found > 200, `${found} repeats were found`);
});
