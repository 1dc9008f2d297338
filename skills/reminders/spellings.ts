// Spellings that chrono-node does not know, or misreads.
import { casual } from 'chrono-node/en';
import { MONTH, WEEKDAY } from '../../rules/date-names.ts';

export const ORDINAL = String.raw`\d\d?(?:st|nd|rd|th)\b`;
/** In chat, "remind" is the command and only "me" is left. */
export const REMIND_ME = '(?:(?:please )?remind )?me(?=[ ,:]|$)';

const NAMES_A_MONTH = new RegExp(String.raw`\b(?:${MONTH}|months?)\b`, 'i');
const DAY_OF_MONTH = new RegExp(
  [
    `(?<=^(?:${REMIND_ME} )?on |${WEEKDAY},? )the ${ORDINAL}`,
    // Not "meet on the 3rd floor".
    String.raw`(?<=\bon |${WEEKDAY},? )(?:the )?${ORDINAL}(?=\W*$| at | to | \d)`,
  ].join('|'),
  'i',
);

/** Each replacement is as long as what it replaces, so positions stay the same. */
export function respelled(sentence: string): string {
  return sentence
    .replace(/\b(?:the )?day after tomorrow\b/gi, (words) => `in${'2'.padStart(words.length - 7)} days`)
    .replace(/\b(?:tues|weds)\b/gi, (word) => `${word.slice(0, 3)}.`)
    .replace(
      /(?<=\bat )(?!12)(\d\d?(?::\d\d)?) in the (?:(morning)|afternoon|evening)\b/gi,
      (words, time, morning) => `${time}${morning ? 'am' : 'pm'}`.padStart(words.length),
    )
    .replace(/\b(?:(three)|an?) quarters? of an hour\b/gi, (words, three) =>
      `${three ? 45 : 15} minutes`.padStart(words.length),
    )
    .replace(/\ban hour and a half\b/gi, (words) => '90 minutes'.padStart(words.length))
    .replace(new RegExp(`(?<=${WEEKDAY},? )the(?= ${ORDINAL} (?:of )?${MONTH}\\b)`, 'gi'), '   ')
    .replace(/(?<=\bat \d\d?)[.h](?=[0-5]\d\b(?!\.\d))/gi, ':');
}

export const reader = casual.clone();
reader.parsers.push({
  pattern: () => DAY_OF_MONTH,
  extract(context, [words = '']) {
    if (NAMES_A_MONTH.test(context.text)) return null;
    // The month is settled later. January has every day, so chrono-node drops none as invalid.
    return context.createParsingComponents({ day: Number(words.replace(/\D/g, '')) }).imply('month', 1);
  },
});
