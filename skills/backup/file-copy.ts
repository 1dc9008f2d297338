// What a backup holds of a file: its bytes exactly, apart from its secrets.
import { isUtf8 } from 'node:buffer';
import { tokenSpans } from '../../rules/credentials.ts';
import { blanked, type SecretFilter } from '../../rules/secret-filter.ts';
import { namedCredentials } from '../../state/config/secrets-in-config.ts';

// A list of packages may name one such as "jsonwebtoken".
const SKILL_SETTINGS = /^skills\/(?!.*(package|lock)[^/]*$).*\.(json|ya?ml|toml|ini|conf|cfg)$/;

/** A file's text, and the way back to the same bytes. Latin-1 has a letter for every byte, so it loses none. */
export function asText(bytes: Buffer): { text: string; toBytes(text: string): Buffer } {
  const mark = bytes.length % 2 === 0 ? bytes.toString('hex', 0, 2) : '';
  const encoding = mark === 'fffe' || mark === 'feff' ? 'utf16le' : isUtf8(bytes) ? 'utf8' : 'latin1';
  const ordered = (given: Buffer) => (mark === 'feff' ? Buffer.from(given).swap16() : given);
  return { text: ordered(bytes).toString(encoding), toBytes: (text) => ordered(Buffer.from(text, encoding)) };
}

function cleanText(name: string, text: string, filter: SecretFilter): string {
  if (/^state\/|^household-tiers\.json$/.test(name)) return filter.jsonText(text, 1);
  if (name.startsWith('logs/') && filter.text(text) !== text)
    return text.replace(/[^\n]+/g, (line) => filter.jsonText(line));
  // In an image or an archive, a short secret is there by chance.
  if (text.includes('\0')) return filter.code(text);
  const clean = filter.text(text);
  // A calendar folds its long lines, even in the middle of a secret.
  const unfolded = /\.ics$/i.test(name) ? clean.replace(/\r?\n[ \t]/g, '') : '';
  return filter.spans(unfolded).length > 0 ? filter.text(unfolded) : clean;
}

export function fileCopy(name: string, bytes: Buffer, filter: SecretFilter): Buffer {
  const { text, toBytes } = asText(bytes);
  const withoutKnown = cleanText(name, text, filter);
  const named = SKILL_SETTINGS.test(name) ? namedCredentials(withoutKnown) : [];
  const clean = blanked(withoutKnown, [...tokenSpans(withoutKnown), ...named]);
  return clean === text ? bytes : toBytes(clean);
}
