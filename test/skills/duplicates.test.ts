import * as fc from 'fast-check';
import t from 'tap';
import { findRepeats } from '../../skills/nightly-housekeeping/duplicates.ts';
import { parseLog, withMentions } from '../../skills/nightly-housekeeping/log.ts';

const DATE = '2027-01-04';

function tidy(log) {
  const entries = parseLog(log);
  const { removed, mentions } = findRepeats(
    entries.map((entry) => ({ date: DATE, entry })),
    DATE,
  );
  return entries
    .filter((entry) => !removed.has(entry))
    .map((entry) => withMentions(entry, mentions.get(entry) ?? []).raw)
    .join('');
}

const merges = (older, newer) => !tidy(`- 09:00 ${older}\n- 10:00 ${newer}\n`).startsWith('- 09:00');

t.test('the same words merge, in any script', async (t) => {
  for (const [older, newer] of [
    ['Renewed the car insurance policy', 'Renewed the car insurance policy today'],
    ['called Ana about the roof repair quote', 'Finally called Ana about the roof repair quote!'],
    ['Paid 40 euros for the boiler service.', 'Paid 40 euros for the boiler service again.'],
    ['Купил молоко и хлеб', 'Купил  молоко и хлеб.'],
    ['今日は会議で予算について話した', '今日は会議で予算について話した。'],
    ['Caf\u00e9 visit went well', 'Cafe\u0301 visit went well'],
    ['spare key under flowerpot', 'spare key under flowerpot #permanent'],
  ]) {
    t.ok(merges(older, newer), `${older} / ${newer}`);
  }
});

t.test('entries that differ in anything that could matter both stay', async (t) => {
  const around = 'about the long overdue kitchen renovation plan';
  for (const [one, other] of [
    ['paid the gas bill', 'paid the water bill'],
    ['took the blue pill', 'took the white pill'],
    ['changed the front tyres', 'changed the rear tyres'],
    ['paid 40 euros', 'paid 400 euros'],
    ['paid $40', 'paid €40'],
    ['balance is -5', 'balance is 5'],
    ['paid 1.5', 'paid 15'],
    ['took .5 mg', 'took 5 mg'],
    ['10² cells', '102 cells'],
    ['moved from 3 to 4', 'moved from 4 to 3'],
    ['ana owes ben', 'ben owes ana'],
    ['sent to bo', 'sent by bo'],
    ['tea and cake', 'tea or cake'],
    ['it is paid', 'it was paid'],
    ['took vitamin a', 'took vitamin'],
    ['code aBcd', 'code abcd'],
    ['wifi word is Tiger', 'wifi word is tiger'],
    ['Tiger is the wifi word', 'tiger is the wifi word'],
    ['[Tiger] wifi word', '[tiger] wifi word'],
    ['wifi word is a+b', 'wifi word is a + b'],
    ['mua the cao', 'mua cao'],
    ['50 MB', '50 Mb'],
    ['very very hot', 'very hot'],
    ['went 👍', 'went 👎'],
    ['paid?', 'paid'],
    ['no, call him', 'no call him'],
    ['~~paid~~', 'paid'],
    ['[ana] took it', '[ben] took it'],
    ['we are sure', 'we are not sure'],
    ['missed the train', 'almost missed the train'],
    ['pay the rent', 'forgot to pay the rent'],
    ['am plătit', 'nu am plătit'],
    ['Rechnung bezahlt', 'Rechnung nicht bezahlt'],
    ['ödedim', 'ödemedim'],
    ['我同意', '我不同意'],
    ['caf\udce9', 'caf\udce8'],
  ]) {
    for (const say of [(words) => `${words} ${around}`, (words) => `${around} ${words}`]) {
      t.same(
        [merges(say(one), say(one)), merges(say(one), say(other)), merges(say(other), say(one))],
        [true, false, false],
        `${one} / ${other}`,
      );
    }
  }
});

t.test('an entry stays if the newer says less, takes it back or would not last as long', async (t) => {
  const said = 'booked a table at Luigi’s in town';
  t.notOk(merges(`${said} for Friday`, said));
  for (const more of ['cancelled', 'inte', 'and then cancelled', 'for Ana but not Ben', 'on Friday?'])
    t.notOk(merges(said, `${said} ${more}`), more);
  t.notOk(merges(`${said} #permanent`, said));
  t.notOk(merges('wifi word is tiger!', 'wifi word is tiger'));
  t.notOk(merges('medium: oil on canvas', 'oil on canvas'));
  t.notOk(merges('', ''));
});

t.test('the kept entry shows the other times', async (t) => {
  t.equal(
    tidy('- 09:14 took 400 mg ibuprofen\r\n- 19:14 took 400 mg ibuprofen\r\n'),
    '- 19:14 took 400 mg ibuprofen (also noted 09:14)\r\n',
  );
  t.equal(
    tidy('- 09:14 took 400 mg ibuprofen\n- 19:14 took 400 mg ibuprofen\n  with food\n'),
    '- 19:14 took 400 mg ibuprofen (also noted in part 09:14)\n  with food\n',
  );
  t.equal(
    tidy('- 09:14 fed cat (also noted 09:14)\n- 10:00 fed cat\n'),
    '- 10:00 fed cat (also noted 09:14, 09:14)\n',
    'two in one minute are still two',
  );
  t.equal(
    tidy('- 09:14 fed cat\n- 10:00 fed cat (also noted 09:14)\n'),
    '- 10:00 fed cat (also noted 09:14)\n',
    'a merge that was cut short counts once',
  );
  t.equal(tidy('- 09:14 fed cat\n- 09:14 fed cat\n'), '- 09:14 fed cat (also noted 09:14)\n');
  t.equal(
    tidy('- 09:14 fed cat (also noted by Ana)\n- 10:00 fed cat (also noted by Ana)\n'),
    '- 10:00 fed cat (also noted by Ana) (also noted 09:14)\n',
  );
});

t.test('whatever was noted is still said, in order and with its time, on one line', async (t) => {
  const word = fc.constantFrom('ana', 'ben', 'not', 'and', 'again', 'just', '4', 'Ana', 'the', 'ben!');
  const text = fc.array(word, { minLength: 2, maxLength: 5 }).map((words) => words.join(' '));
  let removed = 0;
  fc.assert(
    fc.property(fc.array(text, { minLength: 40, maxLength: 60 }), (texts) => {
      const notes = texts.map((said, index) => ({ said, time: `10:${String(index).padStart(2, '0')}` }));
      const add = (log, some) => tidy(log + some.map(({ time, said }) => `- ${time} ${said}\n`).join(''));
      const log = add(add('', notes.slice(0, 30)), notes.slice(30));
      const lines = log.trimEnd().split('\n');
      removed += notes.length - lines.length;
      return (
        tidy(log) === log &&
        notes.every(({ said, time }) => lines.some((line) => line.includes(time) && line.includes(said)))
      );
    }),
    { seed: 60, numRuns: 80 },
  );
  t.ok(removed > 100, `${removed} repeats were removed`);
});
