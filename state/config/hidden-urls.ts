// A calendar's URL or an ntfy topic is a password. So a copy of the configuration, in the state or in
// a backup, holds a stand-in made from its hash, and each is looked for again in the file itself.
const STAND_IN = 'https://hidden.invalid/';
const STAND_IN_IN_TEXT = /https:\/\/hidden\.invalid\/[\da-f]{64}/g;
const URL_IN_TEXT = /\b[a-z]{3,7}:\/\/[^\s"“”]*[^\s"“”'\]},]/gi;
const TOPIC_IN_TEXT = /(?<=\btopic["']?\s{0,9}:\s{1,9}["'“]?)[\w-]+(?![\w:-])/gi;
export const LAST_SLASHES = /(?<!\/)\/+$/;

export function isHiddenUrl(url: string): boolean {
  return url.startsWith(STAND_IN);
}

export function hasHiddenUrls(text: string): boolean {
  return text.includes(STAND_IN);
}

async function standInMaker(): Promise<(secret: string) => string> {
  const { hash } = await import('node:crypto');
  return (secret) => (isHiddenUrl(secret) ? secret : STAND_IN + hash('sha256', secret.trim()));
}

function isSecret(key: string, value: unknown): value is string {
  return typeof value === 'string' && value !== '' && (value.includes('://') || /^topic$/i.test(key));
}

/** The URLs and topics in the settings, as passwords or as addresses that anyone may know. */
function sortValues(settings: unknown): { secret: string[]; open: string[] } {
  const found = { secret: [] as string[], open: [] as string[] };
  JSON.stringify(settings, function (key, value) {
    if (!isSecret(key, value) || isHiddenUrl(value)) return value;
    // A service's address, a CalDAV server and a git remote have their credentials apart.
    const isAddress = key === 'base_url' || key === 'remote' || (key === 'url' && 'username' in this);
    found[isAddress && !/^https?:\/\/[^/]*@/i.test(value) ? 'open' : 'secret'].push(value);
    return value;
  });
  return found;
}

/** The values in the settings that no message may repeat. */
export function secretsIn(settings: unknown): string[] {
  return sortValues(settings).secret;
}

export async function withoutUrls(data: unknown): Promise<string> {
  const standIn = await standInMaker();
  return JSON.stringify(data, (key, value) => (isSecret(key, value) ? standIn(value) : value));
}

/** Where the text spells out each hidden value, by its stand-in. While the file is unchanged, that reveals them. */
export type Places = Record<string, number[]>;

export async function placesIn(configText: string, data: unknown): Promise<Places> {
  const standIn = await standInMaker();
  const { open, secret } = sortValues(data);
  return Object.fromEntries(
    [...open, ...secret].flatMap((value) => {
      const start = configText.indexOf(value);
      return start < 0 ? [] : [[standIn(value), [start, start + value.length]]];
    }),
  );
}

/** Undefined if the text spells one of them another way, as over two lines. */
export function withUrlsAt(json: string, places: Places, configText: string): unknown {
  const revealed = json.replace(STAND_IN_IN_TEXT, (standIn) => {
    const place = places[standIn];
    return place ? JSON.stringify(configText.slice(...place)).slice(1, -1) : standIn;
  });
  return hasHiddenUrls(revealed) ? undefined : JSON.parse(revealed);
}

async function revealer(configText: string): Promise<(hidden: string) => string> {
  const standIn = await standInMaker();
  const words = [
    /\b[a-z]{3,7}:\/\/[^\s"“”]+/gi,
    /\b[a-z]{3,7}:\/\/[^\s"“”,]+/gi,
    URL_IN_TEXT,
    /[\w-]+/g,
  ].flatMap((pattern) => configText.match(pattern) ?? []);
  const byStandIn = new Map(words.filter((word) => !isHiddenUrl(word)).map((word) => [standIn(word), word]));
  return (hidden) => byStandIn.get(hidden) ?? hidden;
}

export async function withUrls(json: string, configText: string): Promise<unknown> {
  const reveal = await revealer(configText);
  return JSON.parse(json, (key, value) => (isSecret(key, value) ? reveal(value) : value));
}

/** The same feed answers to webcal, http and https. */
export const withoutScheme = (secret: string) => secret.replace(/^[a-z]{3,7}:\/\//i, '');

/** With spaces or quotes in it, or folded over lines. */
function asYamlMayHoldIt(url: string): RegExp {
  const letters = [...withoutScheme(url)].map((letter) =>
    letter === ' ' ? '\\s+' : `\\u{${letter.codePointAt(0)?.toString(16)}}`,
  );
  return new RegExp(`[a-zA-Z]{3,7}://${letters.join(/(?:\\\r?\n\s*)?/.source)}`, 'gu');
}

/** Goes by the text, so that a URL in a comment or in a broken file is hidden too. */
export async function hideInText(configText: string, settings: unknown): Promise<string> {
  const standIn = await standInMaker();
  const { open, secret } = sortValues(settings);
  const isOpen = (url: string) =>
    open.some((known) => known.replace(LAST_SLASHES, '') === url.replace(LAST_SLASHES, '')) ||
    url === EXAMPLE_URL;
  const whole = configText.match(URL_IN_TEXT) ?? [];
  const inPieces = secret.filter(
    (url) => /:\/\/./.test(url) && !whole.some((found) => withoutScheme(found) === withoutScheme(url)),
  );
  return inPieces
    .reduce((text, url) => text.replace(asYamlMayHoldIt(url), standIn(url)), configText)
    .replace(URL_IN_TEXT, (url) => (isOpen(url) ? url : standIn(url)))
    .replace(TOPIC_IN_TEXT, standIn);
}

export const EXAMPLE_URL = 'https://example.com/work.ics';

export async function revealInText(hiddenText: string, configText: string): Promise<string> {
  return hiddenText.replace(STAND_IN_IN_TEXT, await revealer(configText));
}

export function hiddenLines(configText: string): number[] {
  return configText
    .split('\n')
    .flatMap((line, index) => (hasHiddenUrls(line) && !/^\s*#/.test(line) ? index + 1 : []));
}
