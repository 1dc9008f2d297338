// The spellings by which a secret can be recognised in text, and how sure a sign each one is.
import { escapeMarkup, oneLine } from './wording.ts';

export interface Form {
  text: string;
  /**
   * `anywhere`: nothing else looks like it.
   * `whole-url`: a longer address that starts with it is another address.
   * `word`: it could be part of a word, a date or an id, so it counts only alone, in a sentence.
   * `announced`: it is an everyday word, so it counts only after a word such as "password".
   */
  counts: 'anywhere' | 'whole-url' | 'word' | 'announced';
}

const SHORTEST_WORD = 4;
export const SHORTEST_DISTINCT = 8;
const SHORTEST_PHRASE = 16;

// To blank these would spoil Daybell's own sentences, and would show what the secret is.
const EVERYDAY =
  /^(daybell|password|secret|token|true|false|none|test|home|(calendar|reminder|task|brief)s?|today|tomorrow|(mon|tues|wednes|thurs|fri|satur|sun)day|20\d\d)$/i;
const WORDS_OR_NUMBERS = /^(?:[A-Z]?[a-z]+|\d+)(?:[ _./:-](?:[A-Z]?[a-z]+|\d+))*$/;

function distinctness(value: string): Form['counts'] {
  if (value.length < SHORTEST_WORD || EVERYDAY.test(value)) return 'announced';
  if (value.length >= SHORTEST_PHRASE) return 'anywhere';
  return value.length < SHORTEST_DISTINCT || WORDS_OR_NUMBERS.test(value) ? 'word' : 'anywhere';
}

/** As JSON, a URL, HTML, YAML or a calendar file would write it, or a file of mixed encodings would show it. */
function spellings(value: string): string[] {
  if (/^[\w.-]*$/.test(value)) return [value];
  const inJson = (text: string) => JSON.stringify(text).slice(1, -1);
  const inUrl = encodeURIComponent(value.toWellFormed());
  const inHtml = escapeMarkup(value).replaceAll('"', '&quot;');
  return [
    value,
    inJson(value),
    inJson(inJson(value)),
    inJson(value).replaceAll('/', '\\/'),
    inJson(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    inUrl,
    inUrl.replace(/%../g, (byte) => byte.toLowerCase()),
    encodeURI(value.toWellFormed()),
    new URLSearchParams({ '': value }).toString().slice(1),
    escapeMarkup(value),
    ...["'", '&#39;', '&#x27;', '&apos;'].map((apostrophe) => inHtml.replaceAll("'", apostrophe)),
    value.replaceAll("'", "''"),
    Buffer.from(value).toString('latin1'),
    value.replace(/[\\,;]/g, '\\$&'),
  ];
}

const spelled = (value: string, counts: Form['counts']) => spellings(value).map((text) => ({ text, counts }));

function plainForms(value: string): Form[] {
  const counts = distinctness(value);
  if (counts !== 'anywhere') return spelled(value, counts);
  const variants = [
    value.toLowerCase(),
    // Google shows an app password with spaces, and takes it without.
    value.replaceAll(' ', ''),
    // The half of a bot's token that is not its id.
    value.replace(/^\d+:(?=.{20})/, ''),
    Buffer.from(value).toString('base64').replaceAll('=', ''),
  ].filter((text) => text !== value && distinctness(text) === 'anywhere');
  return [...spelled(value, counts), ...variants.map((text) => ({ text, counts }))];
}

/** The pieces of a URL that look made up, and so are what keeps it private. */
export function tokensIn({ username, pathname, searchParams }: URL): string[] {
  return [username, ...pathname.split(/[/.]/), ...searchParams.values()].filter(
    (piece) => piece.length >= SHORTEST_PHRASE && /\d/.test(piece) && !/%40|@/.test(piece),
  );
}

/** The same feed answers to webcal, http and https. */
export const withoutScheme = (url: string) => url.replace(/^[a-z]{3,7}:\/\//i, '');

/** Unlike decodeURIComponent, this lets a stray "%" pass. */
const decoded = (text: string) =>
  new URLSearchParams(`=${text.replace(/[+&]/g, encodeURIComponent)}`).get('') ?? text;

function urlForms(value: string, url: URL): Form[] {
  const path = url.pathname.slice(1) + url.search;
  if (!path && !url.username && !url.password) return spelled(value, 'word');
  // A server may quote the path alone. One such as "feeds/work.ics" tells nothing.
  const isPathTelling = path.length >= SHORTEST_DISTINCT && /[^a-z/._-]/.test(path);
  return [
    ...[value, withoutScheme(value)].flatMap((whole) => spelled(whole, 'whole-url')),
    ...(isPathTelling ? spelled(path, 'word') : []),
    ...[...(url.password ? [url.password, decoded(url.password)] : []), ...tokensIn(url)].flatMap(plainForms),
  ];
}

export function formsOf(secret: string): Form[] {
  if (!secret) return [];
  const url = /^[a-z]{3,7}:\/\//i.test(secret) && URL.parse(secret);
  if (url) return urlForms(secret, url);
  // A title is tidied before it is shown, and a secret in it is tidied too.
  const shown = oneLine(secret);
  const tidied = [secret, shown, shown.normalize('NFC'), shown.normalize('NFKC')];
  return [...new Set(tidied)].filter(Boolean).flatMap(plainForms);
}

/** Anyone could guess a topic such as "family", and the owner's tasks will use the word too. */
export function formsOfTopic(topic: string): Form[] {
  return /^[A-Z]?[a-z]{1,11}$/.test(topic) ? [{ text: topic, counts: 'announced' }] : formsOf(topic);
}
