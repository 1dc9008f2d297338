import { closeSync, fstatSync, writeSync } from 'node:fs';
import { codeOf } from '../../rules/errors.ts';

let stream: NodeJS.WriteStream | undefined;

/** Writes directly while it can, since setting up process.stdout takes a tenth of a quick command's time. */
export function print(text: string): void {
  if (!text) return;
  let bytes = Buffer.from(`${text}\n`);
  try {
    while (!stream && bytes.length > 0) bytes = bytes.subarray(writeSync(1, bytes));
  } catch (error) {
    // A reader such as `head` may leave early.
    if (codeOf(error) === 'EPIPE') return;
    if (codeOf(error) !== 'EAGAIN') throw error;
    stream = process.stdout.on('error', () => {});
  }
  stream?.write(bytes);
}

/**
 * As Node exits, it puts a terminal that it still has open back in the mode that it found. A child of
 * Daybell's would so undo what a prompt, a shell or an editor has set since.
 */
function letGoOfTerminal(): void {
  for (const output of [1, 2]) if (fstatSync(output).isCharacterDevice()) closeSync(output);
}

/** Leaves at once, which is quicker than letting Node tidy up, but not before all output is written. */
export function exit(code: number): void {
  if (process.send) process.once('exit', letGoOfTerminal);
  if (stream) stream.write('', () => process.exit(code));
  else process.exit(code);
}

export function warn(text: string): void {
  // Unlike a bare write, console ignores a closed stream.
  console.error('%s', text);
}

export function warnOfBrokenConfig(error: string): void {
  warn(`${error}\nUntil that is fixed, Daybell uses the last good configuration.`);
}
