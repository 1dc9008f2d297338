// Forgetting a fact removes some of its copies outside the store, and can only name the others.
import { join } from 'node:path';
import { count, firstThree } from '../../rules/wording.ts';
import { emptyCopiesOf } from '../../state/damage.ts';
import { type Fact, memory } from '../../state/files/memory.ts';
import { sessionState } from '../../state/files/session-state.ts';
import { listThroughLinks } from '../../state/folders.ts';
import { homePaths } from '../../state/home.ts';
import { decode, listFolder, MIB, readBytes } from '../../state/read-file.ts';
import { eraseUndoLog } from '../../state/undo-log.ts';
import { TAG } from './importance.ts';
import type { Commanding } from './manifest.ts';
import { withoutMemory } from './unsent-replies.ts';

const EMPTIED = 'This copy was emptied when a fact was forgotten or corrected.\n';
// A long note was cut short when it was proposed, perhaps within a word.
const WORDS_SOUGHT = 30;

function wordsIn(text: string): string[] {
  const plain = text.replace(TAG, ' ').toLowerCase();
  return plain.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

function notesSaying(home: string, text: string): string[] {
  const sought = ` ${wordsIn(text).slice(0, WORDS_SOUGHT).join(' ')} `;
  return listThroughLinks(home, 'memory').files.filter((name) => {
    try {
      const bytes = name.endsWith('.md') && readBytes(join(home, name), 128 * MIB);
      return bytes && ` ${wordsIn(decode(bytes)).join(' ')} `.includes(sought);
    } catch {
      // What cannot be read may hold it.
      return true;
    }
  });
}

/** Returns sentences that tell the owner what remains, without quoting the fact. */
export async function clearTraces({ home, state }: Commanding, fact: Fact | undefined): Promise<string[]> {
  await state.update(sessionState, withoutMemory);
  // Neither the undo log nor a damaged copy can be edited with any certainty, so all of each goes.
  eraseUndoLog(home, memory);
  const emptied = await emptyCopiesOf(home, [memory, sessionState], EMPTIED);

  const { backup, replaced } = homePaths(home);
  const notes = fact ? notesSaying(home, fact.text) : [];
  return [
    emptied > 0 &&
      `Emptied ${count(emptied, 'damaged copy', 'damaged copies')} in state/damaged/ that could have held it.`,
    listFolder(backup).length > 0
      ? 'Backups made while it was known still hold it, in the history of backup/ and of any remote. Restoring one into this home will not bring it back.'
      : 'This home has no backup. Any copy of the home that you made elsewhere still holds it.',
    listFolder(replaced).length > 0 && 'Older notes and backups in replaced/ may hold it too.',
    notes.length > 0 && `Your own notes still say it, and are yours to edit: ${firstThree(notes)}.`,
    fact?.status === 'observed' && `What ${fact.source} recorded and told you at the time is unchanged.`,
  ].filter((line) => line !== false);
}
