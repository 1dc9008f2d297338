// An owner's file as text that can be turned back into the very same bytes.
import { isUtf8 } from 'node:buffer';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { decode } from '../read-file.ts';

// A byte that is not UTF-8 is held as a lone surrogate, as Python's "surrogateescape" does.
const ESCAPE = 0xdc00;
const ESCAPED_BYTES = /([\udc80-\udcff]+)/u;

function escapeStrayBytes(bytes: Buffer): string {
  const parts: string[] = [];
  let start = 0;
  for (let at = 0; at < bytes.length;) {
    const byte = bytes[at] as number;
    const size = byte < 0x80 ? 1 : byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
    if (size === 1 || isUtf8(bytes.subarray(at, at + size))) {
      at += size;
    } else {
      parts.push(bytes.toString('utf8', start, at), String.fromCharCode(ESCAPE + byte));
      start = ++at;
    }
  }
  return parts.join('') + bytes.toString('utf8', start);
}

function toUtf8(text: string): Buffer {
  return Buffer.concat(
    text.split(ESCAPED_BYTES).map((part, index) => Buffer.from(part, index % 2 === 0 ? 'utf8' : 'latin1')),
  );
}

/** The text has no byte-order mark, which `toBytes` puts back. */
export function toText(bytes: Buffer = Buffer.alloc(0)): string {
  const marked = getBOMEncoding(bytes);
  if (marked === 'utf-16le' || marked === 'utf-16be') return decode(bytes);
  const body = bytes.subarray(marked ? 3 : 0);
  return isUtf8(body) ? body.toString() : escapeStrayBytes(body);
}

function encode(text: string, original: Buffer): Buffer {
  const marked = getBOMEncoding(original);
  if (!marked) return toUtf8(text);
  if (marked === 'utf-8') return toUtf8(`\ufeff${text}`);
  const bytes = Buffer.from(`\ufeff${text}`, 'utf16le');
  return marked === 'utf-16be' ? bytes.swap16() : bytes;
}

/** `text` with the encoding, byte-order mark and line breaks of `original`, the file at `path`. */
export function toBytes(path: string, text: string, original: Buffer = Buffer.alloc(0)): Buffer {
  const before = toText(original);
  if (!encode(before, original).equals(original)) throw wouldSpoil(path);
  const [lineBreak, ...others] = new Set(before.match(/\r\n|\n|\r/g));
  return encode(lineBreak && others.length === 0 ? text.replace(/\r?\n/g, lineBreak) : text, original);
}

/** The text as a reader sees it, with U+FFFD for what is not UTF-8. */
export function asRead(text: string): string {
  return text.isWellFormed() ? text : toUtf8(text).toString();
}

export function strayBytes(text: string): string {
  return text.replace(/[^\udc80-\udcff]+/gu, '');
}

export function wouldSpoil(path: string): Error {
  return new Error(`${path} is not in UTF-8, so changing it would spoil some letters. Save it as UTF-8.`);
}
