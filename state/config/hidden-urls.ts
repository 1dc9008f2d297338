// A calendar's URL or an ntfy topic is a password. So a copy of the configuration, in the state or in
// a backup, holds a stand-in made from its hash, and each is looked for again in the file itself.
import { checksum } from '../../rules/secret-digests.ts';

export const STAND_IN = 'https://hidden.invalid/';
const STAND_IN_IN_TEXT = /https:\/\/hidden\.invalid\/[\da-f]{64}/g;
const SHA256_DIGITS = 64;
export const LAST_SLASHES = /(?<!\/)\/+$/;
export const URL_IN_TEXT = /\b[a-z]{3,7}:\/\/[^\s"“”]*[^\s"“”'\]},]/gi;

export const isHiddenUrl = (url: string) => url.startsWith(STAND_IN);

/** A backup may be restored beside any other file, so its stand-ins use a full hash. */
export function standInFor(secret: string): string {
  if (isHiddenUrl(secret)) return secret;
  return STAND_IN + process.getBuiltinModule('node:crypto').hash('sha256', secret.trim());
}

/** The state's stand-ins only have to tell one file's values apart. */
export function shortStandInFor(secret: string): string {
  return isHiddenUrl(secret) ? secret : STAND_IN + checksum(secret.trim()).toString(16);
}

/** The ways in which a text may spell out a value, likeliest first: a URL, a word, a quotation, a line's end. */
const CANDIDATES = [
  URL_IN_TEXT,
  /(?<=topic\W{1,9})[\w-]+/gi,
  /\b[a-z]{3,7}:\/\/[^\s"“”]+/gi,
  /\b[a-z]{3,7}:\/\/[^\s"“”,]+/gi,
  /(?<=")[^"\n]+(?=")/g,
  /(?<=')[^'\n]+(?=')/g,
  /(?<=\w: ).+/g,
  /(?<=- ).+/g,
  /[\w-]+/g,
];

/** Gives the value in `configText` that a stand-in hides, or else the stand-in. It hashes no more than it must. */
function revealer(configText: string): (standIn: string) => string {
  const found = new Map<string, string>();
  const tried = new Map<unknown, number>();
  return (standIn) => {
    const hide = standIn.length === STAND_IN.length + SHA256_DIGITS ? standInFor : shortStandInFor;
    for (const pattern of CANDIDATES.slice(tried.get(hide))) {
      if (found.has(standIn)) break;
      tried.set(hide, CANDIDATES.indexOf(pattern) + 1);
      for (const value of new Set(configText.match(pattern)?.map((match) => match.trim())))
        if (!isHiddenUrl(value)) found.getOrInsert(hide(value), value);
    }
    return found.get(standIn) ?? standIn;
  };
}

export function revealInText(hiddenText: string, configText: string): string {
  return hiddenText.replace(STAND_IN_IN_TEXT, revealer(configText));
}

/** Reads the state's copy. A value that the text no longer spells out keeps its stand-in. */
export function withSecrets(json: string, configText: string): { data: unknown; isWhole: boolean } {
  const reveal = revealer(configText);
  let isWhole = true;
  const data = JSON.parse(json, (_, stored) => {
    if (typeof stored !== 'string' || !isHiddenUrl(stored)) return stored;
    const value = reveal(stored);
    isWhole &&= value !== stored;
    return value;
  });
  return { data, isWhole };
}
