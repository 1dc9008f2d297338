// Swaps two files in one step. Unlike a rename, that cannot destroy a version saved an instant earlier.
// Node's fs has no such call, so it is made through the C library.

const SYSTEM_CALLS: Partial<Record<NodeJS.Platform, { name: string; workingFolder: number }>> = {
  linux: { name: 'renameat2', workingFolder: -100 },
  darwin: { name: 'renameatx_np', workingFolder: -2 },
};
/** RENAME_EXCHANGE on Linux, and RENAME_SWAP on macOS. */
const SWAP = 2;

type Exchange = (one: string, other: string) => boolean;

function load(): Exchange {
  const call = SYSTEM_CALLS[process.platform];
  if (!call) return () => false;
  const { emitWarning } = process;
  // Node warns that the module is experimental, which is nothing that the owner can act on.
  process.emitWarning = () => {};
  try {
    const library = process.getBuiltinModule('node:ffi').dlopen(null, {
      [call.name]: { arguments: ['int32', 'string', 'int32', 'string', 'uint32'], return: 'int32' },
    });
    return (one, other) =>
      library.functions[call.name]?.(call.workingFolder, one, call.workingFolder, other, SWAP) === 0;
  } catch {
    return () => false;
  } finally {
    process.emitWarning = emitWarning;
  }
}

let loaded: Exchange | undefined;

/** False, with nothing changed, if this Node, system or disk cannot do it. */
export function exchange(one: string, other: string): boolean {
  loaded ??= load();
  return loaded(one, other);
}
