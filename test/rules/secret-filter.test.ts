import t from 'tap';
import { SecretFilter } from '../../rules/secret-filter.ts';
import { formsOf } from '../../rules/secret-forms.ts';
import { formsInConfig } from '../../state/config/secrets-in-config.ts';

const filterOf = (...secrets) => new SecretFilter(secrets.flatMap(formsOf));

t.test('a secret is found however it is escaped, and when a title cuts it short', async (t) => {
  const secret = `p&ss "wörd"/<9>'x`;
  const filter = filterOf(secret);
  for (const spelling of [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(secret),
    new URLSearchParams({ a: secret }).toString().slice(2),
    'p&amp;ss &quot;wörd&quot;/&lt;9&gt;&#39;x',
    Buffer.from(secret).toString('base64').replaceAll('=', ''),
  ])
    t.equal(filter.text(`(${spelling})`), '([secret])', spelling);
  t.equal(filter.text(`Log in with ${secret.slice(0, 12)}…`), 'Log in with [secret]…');
});

t.test('a secret that is a word or a number goes only where it stands alone', async (t) => {
  const filter = filterOf('standing', '20270104', '2027-01', 'today');
  for (const [text, clean = text] of [
    ['wifi-standing, pw=standing, a%20standing.', 'wifi-[secret], pw=[secret], a%20[secret].'],
    ['PIN 20270104.', 'PIN [secret].'],
    ['The password is today', 'The password is [secret]'],
    ['outstanding today, 2027-01-04, order 920270104'],
  ])
    t.equal(filter.text(text), clean);
});

t.test('data keeps its ids, keys, dates and statuses', async (t) => {
  const filter = filterOf('a1b2c3d4', 'approved', '2027-01-04');
  const fixed = { id: 'a1b2c3d4', status: 'approved', on: '2027-01-04', approved: [1, null] };
  t.equal(filter.data(fixed), fixed);
  t.same(
    filter.data({ ...fixed, text: 'approved', more: [{ url: 'x?p=a1b2c3d4', id: 'task:a:Try approved' }] }),
    {
      ...fixed,
      text: '[secret]',
      more: [{ url: 'x?p=[secret]', id: 'task:a:Try [secret]' }],
    },
  );
});

t.test('the secrets in a configuration are found without parsing it', async (t) => {
  const filter = new SecretFilter(
    formsInConfig(`}{ not YAML
channels: { email: { password: sunshine }, ntfy: { topic: ada-x81, base_url: "https://ntfy.example" } }
calendars: [https://cal.example/private.ics]
# token: expired, see https://example.com/help
commands:
  - run: curl -u me:Hunter22 https://example.com/status
`),
  );
  t.equal(
    filter.text('sunshine ada-x81 webcal://cal.example/private.ics Hunter22'),
    '[secret] [secret] webcal://[secret] [secret]',
  );
  const open = 'https://ntfy.example expired https://example.com/help https://example.com/status';
  t.equal(filter.text(open), open);
});
