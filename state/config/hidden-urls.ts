// A calendar's URL or an ntfy topic is a password. So a copy of the configuration, in the state or in
// a backup, holds a stand-in made from its hash, and each is looked for again in the file itself.
const STAND_IN = 'https://hidden.invalid/';
const STAND_IN_IN_TEXT = /https:\/\/hidden\.invalid\/[\da-f]{64}/g;
export const EXAMPLE_URL = 'https://example.com/work.ics';
export const LAST_SLASHES = /(?<!\/)\/+$/;

export function isHiddenUrl(url: string): boolean {
  return url.startsWith(STAND_IN);
}

export function hasHiddenUrls(text: string): boolean {
  return text.includes(STAND_IN);
}

export function standInFor(secret: string): string {
  if (isHiddenUrl(secret)) return secret;
  return STAND_IN + process.getBuiltinModule('node:crypto').hash('sha256', secret.trim());
}

/** The ways in which a text may spell out a value, likeliest first: a URL, a word, a quotation, a line's end. */
const CANDIDATES = [
  /\b[a-z]{3,7}:\/\/[^\s"“”]*[^\s"“”'\]},]/gi,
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
export function revealer(configText: string): (standIn: string) => string {
  const found = new Map<string, string>();
  const untried = [...CANDIDATES];
  return (standIn) => {
    while (!found.has(standIn) && untried.length > 0) {
      for (const value of new Set(configText.match(untried.shift() as RegExp)))
        if (!isHiddenUrl(value.trim())) found.set(standInFor(value), value.trim());
    }
    return found.get(standIn) ?? standIn;
  };
}

export function revealInText(hiddenText: string, configText: string): string {
  return hiddenText.replace(STAND_IN_IN_TEXT, revealer(configText));
}
