// A weekly file: one section for each filed day, each opened by a comment that names its original.
import { formatDate } from '../../rules/local-time.ts';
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

export function daySection(date: string, original: string, pieces: readonly Piece[]): Section {
  const entries = entriesOf(pieces).map((entry) => ({
    line: endLine(entry.raw),
    importance: importanceOf(entry),
  }));
  const parts = IMPORTANCES.map((wanted) => ({
    heading: wanted.replace(/^./, (letter) => letter.toUpperCase()),
    body: entries
      .filter(({ importance }) => importance === wanted)
      .map(({ line }) => line)
      .join(''),
  }));
  const prose = joinLog(pieces.filter(({ kind, raw }) => kind === 'prose' && raw.trim() !== `# ${date}`));
  // Prose goes last, so that a code block left open in it hides no entry.
  parts.push({ heading: 'Notes', body: prose.trim() && endLine(prose.replace(/^[\r\n]+/, '').trimEnd()) });

  const filled = parts.filter(({ body }) => body).map(({ heading, body }) => `### ${heading}\n\n${body}\n`);
  return {
    date,
    original,
    text: `<!-- ${original} -->\n## ${date} ${formatDate(date, 'cccc')}\n\n${filled.join('')}`,
  };
}

export function withSection(week: string, date: string, section: Section): string {
  const sections = parseWeek(endLine(week) || `# ${weekOf(date)}\n\n`);
  const later = sections.findIndex((other) => other.date !== undefined && other.date > date);
  return joinWeek(sections.toSpliced(later < 0 ? sections.length : later, 0, section));
}

export function withoutEmptyHeadings(section: string): string {
  return section.replace(/### (?:Permanent|Medium|Short)[\r\n]+(?=### |$)/g, '');
}
