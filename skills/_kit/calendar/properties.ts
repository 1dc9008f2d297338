// A component's properties. ical.js parses a line only when it is asked for, so a broken line that
// the agenda has no use for costs nothing.
import ICAL from 'ical.js';
import { quote } from '../../../rules/wording.ts';

interface Property {
  value: string;
  type: string;
  parameters: Record<string, unknown>;
}

const TEXT_PROPERTIES = [
  'summary',
  'location',
  'description',
  'uid',
  'tzid',
  'x-wr-calname',
  'x-wr-timezone',
];

// Only text is converted. The stock design cuts dates at fixed places, and so mangles the many that
// lack their VALUE parameter.
const DESIGN = {
  ...ICAL.design.icalendar,
  value: { text: ICAL.design.icalendar.value.text },
  property: Object.fromEntries(TEXT_PROPERTIES.map((name) => [name, { defaultType: 'text' }])),
};

// Outlook writes zone names such as "(UTC+01:00) Berlin" without the quotes that their colon needs.
const BARE_ZONE = /;TZID=([^";][^;]{0,200}?):(?=\d{8})/i;

export function unfold(text: string): string {
  return text.replace(/[\r\n]{1,6}[ \t]/g, '');
}

function decodeLine(line: string): string {
  return /[\x80-\xff]/.test(line) ? Buffer.from(line, 'latin1').toString() : line;
}

function parseLine(line: string): Property {
  try {
    const [, parameters, type, value] = ICAL.parse.property(
      line.replace(BARE_ZONE, ';TZID="$1":'),
      DESIGN,
    ) as [string, Property['parameters'], string, string];
    return { parameters, type, value: value.trim() };
  } catch {
    throw new Error(`the line ${quote(line)} is malformed`);
  }
}

export class Properties {
  readonly #lines = new Map<string, string[]>();

  /** `text` is undecoded. Components nested in it, such as alarms, are left out. */
  constructor(text: string) {
    let depth = 0;
    for (const line of unfold(text).split(/[\r\n]+/)) {
      const name = /^[\w-]+(?=[:;])/.exec(line)?.[0].toUpperCase();
      if (name === 'BEGIN' || name === 'END') {
        if (/^\w+: ?[\w-]+\s*$/.test(line)) depth = Math.max(0, depth + (name === 'BEGIN' ? 1 : -1));
      } else if (name && depth === 0) this.#lines.getOrInsert(name, []).push(line);
    }
  }

  has(name: string): boolean {
    return this.#lines.has(name);
  }

  /** The name's lines as they were written. */
  lines(name: string): readonly string[] {
    return (this.#lines.get(name) ?? []).map(decodeLine);
  }

  /** The first value as it was written, which unlike `text` cannot throw. */
  raw(name: string): string {
    return this.lines(name)[0]?.replace(/^[^:]*:/, '') ?? '';
  }

  /** Those that have a value. */
  all(name: string) {
    return this.lines(name)
      .map(parseLine)
      .filter(({ value }) => value);
  }

  text(name: string): string {
    return this.all(name)[0]?.value ?? '';
  }

  keyword(name: string): string {
    return this.text(name).toUpperCase();
  }
}

const UID_OR_NESTING = /[\r\n](?:BEGIN:|(UID[:;][^\r\n]*(?:[\r\n]{1,6}[ \t][^\r\n]*)*))/i;

/** A component's UID as it was written, found without reading the rest. */
export function uidOf(text: string): string {
  const match = UID_OR_NESTING.exec(text);
  // An alarm that comes first may have a UID of its own.
  const line = match?.[1]
    ? decodeLine(unfold(match[1]))
    : (match && new Properties(text).lines('UID')[0]) || '';
  return line.slice(line.indexOf(':') + 1).trim();
}
