// Writes the day's summary, drops repeats from the logs and files the finished days.
import * as z from 'zod/mini';
import { messageOf } from '../../rules/errors.ts';
import { addDays } from '../../rules/time.ts';
import { findRepeats } from './duplicates.ts';
import { updateHighlights } from './highlights.ts';
import {
  type DatedEntry,
  endLine,
  entriesOf,
  isSummary,
  joinLog,
  type Piece,
  parseLog,
  SUMMARY_LABEL,
  withEntry,
  withMentions,
} from './log.ts';
import { dailyName, type MemoryFolder } from './memory-folder.ts';
import {
  daySection,
  joinWeek,
  parseWeek,
  type Section,
  weeklyName,
  withoutEmptyHeadings,
  withSection,
} from './week.ts';

const DAYS_COMPARED = 3;

interface Night {
  /** The day being closed. It is yesterday when the run is catching up. */
  date: string;
  today: string;
  time: string;
  summary: string;
}

interface Log {
  date: string;
  pieces: Piece[];
}

/** The owner's entries, without Daybell's summaries. */
function datedEntries(logs: readonly Log[]): DatedEntry[] {
  return logs.flatMap(({ date, pieces }) =>
    entriesOf(pieces).flatMap((entry) => (isSummary(entry) ? [] : { date, entry })),
  );
}

function filedSections(memory: MemoryFolder, date: string): Section[] {
  return parseWeek(memory.text(weeklyName(date))).filter((section) => section.date === date);
}

/** A log outlives its filing if that run died, or if another program was adding to it. */
function unfiledPart(memory: MemoryFolder, date: string, log: string): string {
  const filed = filedSections(memory, date)
    .map(({ original = '' }) => memory.text(original))
    .filter((original) => log === original || log.startsWith(endLine(original)));
  return log.slice(Math.max(0, ...filed.map(({ length }) => length)));
}

const isDaySummary = (piece: Piece) => isSummary(piece) && piece.text.startsWith('Summary:');

/** A fast clock can file a day before it has come, and that summary gives way to the real one. */
function dropFiledSummary(memory: MemoryFolder, date: string): void {
  const sections = parseWeek(memory.text(weeklyName(date))).flatMap((section) => {
    const pieces = section.date === date ? parseLog(section.text) : [];
    if (!pieces.some(isDaySummary)) return section;
    const text = withoutEmptyHeadings(joinLog(pieces.filter((piece) => !isDaySummary(piece))));
    const hasOnlyItsTitle = text.trim().split(/[\r\n]+/).length <= 2;
    return hasOnlyItsTitle ? [] : { ...section, text };
  });
  memory.write(weeklyName(date), joinWeek(sections));
}

const hasSummary = (pieces: readonly Piece[], summary: string) =>
  pieces.some((piece) => isSummary(piece) && piece.text.trim() === summary);

/** A day has one summary. A later run brings it up to date, and one with nothing new leaves it. */
function withSummary(pieces: Piece[], { date, time, summary }: Night): Piece[] {
  if (hasSummary(pieces, summary)) return pieces;
  const others = joinLog(pieces.filter((piece) => !isDaySummary(piece)));
  return parseLog(withEntry(others, date, time, `[${SUMMARY_LABEL}] ${summary}`));
}

function readDailyLogs(memory: MemoryFolder, night: Night, skipped: string[]): Log[] {
  const isDate = z.iso.date();
  const dates = memory
    .list('daily')
    .flatMap((name) => (name.endsWith('.md') ? (isDate.safeParse(name.slice(0, -3)).data ?? []) : []));
  const filed = filedSections(memory, night.date).flatMap(({ text }) => parseLog(text));
  const needsSummary = night.date === night.today || !hasSummary(filed, night.summary);

  return [...new Set(needsSummary ? [...dates, night.date] : dates)].sort().flatMap((date) => {
    try {
      if (date > night.today) return [];
      const whole = memory.text(dailyName(date));
      const getsSummary = date === night.date && needsSummary;
      if (getsSummary) dropFiledSummary(memory, date);
      const text = date < night.today ? unfiledPart(memory, date, whole) : whole;
      if (whole !== '' && text === '' && !getsSummary) {
        memory.remove(dailyName(date));
        return [];
      }
      return { date, pieces: getsSummary ? withSummary(parseLog(text), night) : parseLog(text) };
    } catch (error) {
      skipped.push(messageOf(error));
      return [];
    }
  });
}

/** Drops repeats from `logs` and from the days already filed. */
function dropDuplicates(memory: MemoryFolder, logs: readonly Log[], night: Night) {
  const first = addDays(night.date, 1 - DAYS_COMPARED);
  const weeks = [...new Set([first, night.date].map(weeklyName))].map((name) => ({
    name,
    sections: parseWeek(memory.text(name)),
  }));
  const filed = weeks
    .flatMap(({ sections }) => sections)
    .flatMap((section) =>
      section.date && section.date >= first && section.date <= night.today
        ? { section, date: section.date, pieces: parseLog(section.text) }
        : [],
    );
  const recent: Log[] = [...filed, ...logs.filter(({ date }) => date >= first)];

  const oldestFirst = datedEntries(recent).sort(
    (a, b) => Number(a.date > b.date) - Number(a.date < b.date) || a.entry.minute - b.entry.minute,
  );
  const { removed, mentions } = findRepeats(oldestFirst, first);
  const removedFromWeeks = datedEntries(filed).filter(({ entry }) => removed.has(entry));

  for (const log of recent) {
    log.pieces = log.pieces.flatMap((piece): Piece | [] => {
      if (piece.kind === 'prose') return piece;
      return removed.has(piece) ? [] : withMentions(piece, mentions.get(piece) ?? []);
    });
  }
  for (const { section, pieces } of filed) {
    if (joinLog(pieces) !== section.text) section.text = withoutEmptyHeadings(joinLog(pieces));
  }
  for (const { name, sections } of weeks) memory.write(name, joinWeek(sections));
  return { removedFromWeeks, total: removed.size };
}

/** `skipped` says why any daily log was left as it is. */
export function tidyLogs(memory: MemoryFolder, night: Night) {
  const skipped: string[] = [];
  const logs = readDailyLogs(memory, night, skipped);
  const { removedFromWeeks, total } = dropDuplicates(memory, logs, night);

  const finished = logs.filter(({ date }) => date < night.today);
  for (const { date, pieces } of finished) {
    const section = daySection(date, memory.archive(dailyName(date)), pieces);
    memory.write(weeklyName(date), withSection(memory.text(weeklyName(date)), date, section));
    memory.remove(dailyName(date));
  }
  for (const { date, pieces } of logs)
    if (date === night.today) memory.write(dailyName(date), joinLog(pieces));

  updateHighlights(memory, datedEntries(finished), removedFromWeeks);
  return { duplicates: total, filed: finished.map(({ date }) => date), skipped };
}
