// A weekly file has one section for each filed day, opened by a comment that names its original.
import { formatDate } from '../../rules/local-time.ts';
import { capitalised } from '../../rules/wording.ts';
import { IMPORTANCES, importanceOf } from './importance.ts';
import { endLine, entriesOf, joinLog, type Piece } from './log.ts';

export interface Section {
  /** Absent for the file's title, and whatever else comes before the first day. */
  date?: string;
  original?: string;
  text: string;
}

function weekOf(date: string): string {
  return formatDate(date, "kkkk-'W'WW");
}

export function weeklyName(date: string): string {
  return `weekly/${weekOf(date)}.md`;
}

const OPENING = /^<!-- (archive\/(\d{4}-\d\d-\d\d)[.\d]*\.md) -->/;

export function parseWeek(text: string): Section[] {
  return text.split(/(?<=[\r\n])(?=<!-- archive\/)/).map((part) => {
    const [, original, date] = OPENING.exec(part) ?? [];
    return { date, original, text: part };
  });
}

export function joinWeek(sections: readonly Section[]): string {
  return sections.map(({ text }) => text).join('');
}

export function daySection(date: string, original: string, pieces: readonly Piece[]): string {
  const entries = Object.groupBy(entriesOf(pieces), importanceOf);
  const parts = IMPORTANCES.map((importance) => ({
    heading: capitalised(importance),
    body: entries[importance]?.map(({ raw }) => endLine(raw)).join(''),
  }));
  const prose = joinLog(pieces.filter(({ kind, raw }) => kind === 'prose' && raw.trim() !== `# ${date}`));
  // Prose goes last, so that a code block left open in it hides no entry.
  parts.push({ heading: 'Notes', body: prose.trim() && endLine(prose.replace(/^[\r\n]+/, '').trimEnd()) });

  const filled = parts.filter(({ body }) => body).map(({ heading, body }) => `### ${heading}\n\n${body}\n`);
  return `<!-- ${original} -->\n## ${date} ${formatDate(date, 'cccc')}\n\n${filled.join('')}`;
}

export function withSection(week: string, date: string, text: string): string {
  const sections = parseWeek(endLine(week) || `# ${weekOf(date)}\n\n`);
  const later = sections.findIndex((other) => other.date !== undefined && other.date > date);
  return joinWeek(sections.toSpliced(later < 0 ? sections.length : later, 0, { text }));
}

export function withoutEmptyHeadings(section: string): string {
  return section.replace(/### (?:Permanent|Medium|Short)[\r\n]+(?=### |$)/g, '');
}
