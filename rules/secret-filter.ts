// Takes known secrets out of text and data. Everything that is sent, stored or backed up passes through here.
import { digestsOf, formFinder } from './secret-digests.ts';
import { type Form, SHORTEST_DISTINCT } from './secret-forms.ts';

export const BLANK = '[secret]';

export type Span = [start: number, end: number];

// These mark part of a date or a time, or a number in JSON.
const IN_NUMBER_BEFORE = /\d[-.:/]$|":$/;
const IN_NUMBER_AFTER = /^[-.:/]\d/;
const ANNOUNCEMENT = /\b(?:password|passcode|pin|token|secret|topic)(?: is | ?[:=] ?| (?=["'“]))["'“]?$/i;

/** Fields that tie records together. To change one would lose a message, or send it twice. */
const IDENTIFIES =
  /^(id|uid|key|skill|subject|source|topic|supersedes|settled|reported|findings|told_in|stamp|last_good|zone)$|_(id|tz)$/;
// A task's id is the only one that is made of the owner's words.
const TASK_ID = /^(task:[^:]*:)(.*)/s;
const HOLDS_PROSE =
  /^(text|title|place|location|description|detail|summary|error|output|parts|note|notes|message)$/;

function countsAt({ text: form, counts }: Form, text: string, start: number): boolean {
  if (counts === 'anywhere') return true;
  const after = text.slice(start + form.length, start + form.length + 2);
  if (counts === 'whole-url') return !/^\/?\w/.test(after);
  const before = text.slice(Math.max(0, start - 20), start);
  // An escape such as "%20" or "\n" is a break, and so is a script such as Chinese, which has no spaces.
  if (/(?<!%[\dA-F]|\\)[\p{LC}\p{N}]$/u.test(before) || /^[\p{LC}\p{N}]/u.test(after)) return false;
  if (/^\d/.test(form) && (IN_NUMBER_BEFORE.test(before) || IN_NUMBER_AFTER.test(after))) return false;
  return counts === 'word' || ANNOUNCEMENT.test(before);
}

function* occurrences(text: string, sought: string): Generator<number> {
  for (let at = text.indexOf(sought); at >= 0; at = text.indexOf(sought, at + 1)) yield at;
}

/** A long title is cut short with "…", which may leave the start of a secret. */
function cutSpans(text: string, { text: form }: Form): Span[] {
  return [...occurrences(text, form.slice(0, SHORTEST_DISTINCT))].flatMap((start): Span[] => {
    const cut = text.slice(start, start + form.length).indexOf('…');
    return cut > 0 && form.startsWith(text.slice(start, start + cut)) ? [[start, start + cut]] : [];
  });
}

/** Spans that overlap become one blank. */
export function blanked(text: string, spans: readonly Span[], blank = BLANK): string {
  if (spans.length === 0) return text;
  let clean = '';
  let done = 0;
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    if (start >= done) clean += text.slice(done, start) + blank;
    done = Math.max(done, end);
  }
  return clean + text.slice(done);
}

const isDistinct = ({ counts }: Form) => counts === 'anywhere' || counts === 'whole-url';

export class SecretFilter {
  readonly #forms: Form[];
  readonly #retiredIn: (text: string) => Form[];
  readonly isEmpty: boolean;

  /** `seen` has the digests of all known secrets, including those that are no longer among `forms`. */
  constructor(forms: readonly Form[], seen = new Set<string>()) {
    const unique = new Map(forms.map((form) => [`${form.counts} ${form.text}`, form]));
    this.#forms = [...unique.values()];
    this.#retiredIn = formFinder(seen.size > 0 ? [...seen.difference(digestsOf(forms))] : []);
    this.isEmpty = forms.length + seen.size === 0;
  }

  /** Where the secrets are in a text. */
  spans(text: string, isSought: (form: Form) => boolean = () => true): Span[] {
    const spans = text.includes('…')
      ? this.#forms.filter(isDistinct).flatMap((form) => cutSpans(text, form))
      : [];
    for (const form of this.#forms.concat(this.#retiredIn(text))) {
      if (!text.includes(form.text) || BLANK.includes(form.text) || !isSought(form)) continue;
      for (const start of occurrences(text, form.text))
        if (countsAt(form, text, start)) spans.push([start, start + form.text.length]);
    }
    return spans;
  }

  /** Filters text that a person reads. */
  text(prose: string): string {
    return blanked(prose, this.spans(prose));
  }

  /** Filters text that a program reads. A secret that looks like a word or a number stays. */
  code(text: string): string {
    return blanked(text, this.spans(text, isDistinct));
  }

  /** Filters plain data, whose shape, keys and ids stay. What holds no secret is returned as it is, not copied. */
  data<Value>(value: Value, field = 'text'): Value {
    if (this.isEmpty) return value;
    if (typeof value === 'string') return this.#field(value, field) as Value;
    if (Array.isArray(value)) {
      const items = value.map((item) => this.data(item, field));
      return items.every((item, index) => item === value[index]) ? value : (items as Value);
    }
    if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value;
    let clean = value;
    for (const [key, item] of Object.entries(value)) {
      const filtered = this.data(item, key);
      if (!Object.is(filtered, item)) clean = { ...clean, [key]: filtered };
    }
    return clean;
  }

  /** Serialises data that leaves the home, where not even an id or a key may hold a secret. */
  json(value: unknown, indent?: number): string {
    return this.code(JSON.stringify(this.data(value), null, indent) ?? '');
  }

  /** Filters the text of a JSON file, which may be torn. */
  jsonText(text: string, indent?: number): string {
    if (this.spans(text).length === 0) return text;
    try {
      return this.json(JSON.parse(text), indent) + (text.endsWith('\n') ? '\n' : '');
    } catch {
      return this.text(text);
    }
  }

  #field(value: string, field: string): string {
    if (IDENTIFIES.test(field)) return value.replace(TASK_ID, (_, list, title) => list + this.text(title));
    return HOLDS_PROSE.test(field) || /\s/.test(value) ? this.text(value) : this.code(value);
  }
}
