// Finds the secrets that config.yaml holds. It goes by the text where it can, since the file may not be valid.
import type { Span } from '../../rules/secret-filter.ts';
import { type Form, formsOf, formsOfTopic, tokensIn } from '../../rules/secret-forms.ts';
import { isHiddenUrl, URL_IN_TEXT } from './hidden-urls.ts';

export const TOPIC_IN_TEXT = /(?<=\btopic["']?\s{0,9}:\s{1,9}["'“]?)[\w-]+(?![\w:-])/gi;

// The name and value in `token: x`, `API_KEY=x` and `--password x`. "secret:" alone gives a secret's name.
const NAME =
  /token|pass(?:word|wd|phrase|code|wort)|(?<![a-z])(?:pass|pwd?)|[\w-]secret|(?:api|access|private|auth)[_-]?key/;
const VALUE = /"([^"\n]+)"|'([^'\n]+)'|“([^”\n]+)”|([^\s"'“{[|>]\S*?)(?=["']?(?:[,\]}]*(?:\s|$)))/;
const NAMED_VALUE = new RegExp(
  `(?:(?:${NAME.source})["']?[ \\t]{0,9}[:=][ \\t]{0,9}|--(?:${NAME.source}) |\\b(?:bearer|basic) (?=\\S{0,60}[\\d=])|(?:-u|--user) ["']?[\\w@.-]{1,80}:)(?:${VALUE.source})`,
  'dgi',
);

/** Values that the word before them calls a credential. "$NAME" stands for one that is kept elsewhere. */
export function namedCredentials(text: string): Span[] {
  return [...text.matchAll(NAMED_VALUE)].flatMap(({ indices }) => {
    const span = indices?.slice(1).find(Boolean);
    return span && !/^(\$|DAYBELL_|\[secret)/.test(text.slice(...span)) ? [span] : [];
  });
}

const SECRET_NAMES = /(?<=\bsecrets?["']?:)(?: *\[[^\]\n]*| +[^\s,}]+|(?:\s+- +[\w"'-]+(?!\S))+)/gi;
const asName = (typed: string) => typed.toUpperCase().replaceAll('-', '_');

/** `secret:` takes a secret's name, and a password that is typed there passes for one that is not set. */
export function doubtfulNames(text: string, isSet: (name: string) => boolean): Span[] {
  return [...text.matchAll(SECRET_NAMES)].flatMap(({ index: offset, 0: values }) =>
    [...values.matchAll(/[^\s,"'[-][^\s,"']*/g)].flatMap(({ index, 0: typed }): Span[] =>
      /^DAYBELL[-_]/i.test(typed) || isSet(`DAYBELL_${asName(typed)}`)
        ? []
        : [[offset + index, offset + index + typed.length]],
    ),
  );
}

/** The URLs and topics in the settings, as passwords or as addresses that anyone may know. */
export function sortValues(settings: unknown): { secret: string[]; open: string[] } {
  const found = { secret: [] as string[], open: [] as string[] };
  JSON.stringify(settings, function (key, value) {
    if (typeof value !== 'string' || !value || isHiddenUrl(value)) return value;
    if (!value.includes('://') && key !== 'topic') return value;
    // A service's address, a CalDAV server and a git remote have their credentials apart.
    const isAddress = key === 'base_url' || key === 'remote' || (key === 'url' && 'username' in this);
    found[isAddress && !/^https?:\/\/[^/]*@/i.test(value) ? 'open' : 'secret'].push(value);
    return value;
  });
  return found;
}

/** The secrets in the settings, as YAML reads them. The text may have folded or escaped them. */
export function secretsIn(settings: object): string[] {
  const { commands: _, ...others } = settings as { commands?: unknown };
  return sortValues(others).secret;
}

function showsCredential(address: string): boolean {
  const url = URL.parse(address);
  return !!url && (!!url.password || tokensIn(url).length > 0);
}

/** A link in a comment or a command may well be in a message too, so it counts only if it shows a credential. */
function secretUrls(text: string): string[] {
  let section = '';
  return text.split(/[\r\n]/).flatMap((line) => {
    section = /^[\w-]+/.exec(line)?.[0].toLowerCase() ?? section;
    if (!line.includes('://')) return [];
    const comment = line.search(/(^|\s)#/);
    return [...line.matchAll(URL_IN_TEXT)].flatMap(({ index, 0: url }) => {
      const before = line.slice(Math.max(0, index - 20), index);
      if (isHiddenUrl(url)) return [];
      if (section === 'caldav' || /(base.?url|remote)\W+$/i.test(before))
        return /^https?:\/\/[^/]*@/i.test(url) ? url : [];
      const isRemark = comment >= 0 && index > comment && !/url\W+$/i.test(before);
      return (isRemark || section === 'commands') && !showsCredential(url) ? [] : url;
    });
  });
}

/** In a comment or a command, "token: expired" is more likely than a password that is a plain word. */
function isProse(text: string, [start, end]: Span): boolean {
  const before = text.slice(Math.max(0, start - 200), start);
  const isSetting = /(^|[\n{,])[ -]*[\w-]+: +["']?$/.test(before) && !/#[^\n]*$/.test(before);
  return !isSetting && /^[a-z]+\W?$/i.test(text.slice(start, end));
}

export function formsInConfig(text: string, isSet: (name: string) => boolean = () => false): Form[] {
  const textAt = (span: Span) => text.slice(...span);
  // An error must still be able to say that "work-url" is not set.
  const misplaced = doubtfulNames(text, isSet)
    .map(textAt)
    .filter((typed) => /\d|[a-z][A-Z]/.test(typed));
  const named = namedCredentials(text).filter((span) => !isProse(text, span));
  const values = [...secretUrls(text), ...named.map(textAt), ...misplaced, ...misplaced.map(asName)];
  return [...values.flatMap(formsOf), ...(text.match(TOPIC_IN_TEXT) ?? []).flatMap(formsOfTopic)];
}
