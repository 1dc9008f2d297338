import type { State } from '../../state/contract.ts';
import type { StateFile, ValueOf } from '../../state/state-file.ts';
import { uniqueId } from '../../state/unique-id.ts';

/**
 * Reads a file whose `revision` keys the messages about its next change. A run that dies between
 * queuing them and saving the change uses the same keys again, and a file that was deleted does not.
 */
export async function readWithRevision<File extends StateFile<string, { revision: string }>>(
  state: NoInfer<State<never, File>>,
  file: File,
): Promise<ValueOf<File>> {
  const value = await state.read(file);
  if (value.revision) return value;
  const revision = uniqueId();
  return (await state.update(file, (stored) => ({ ...stored, revision: stored.revision || revision }))).after;
}
