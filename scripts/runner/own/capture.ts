import type { ChildProcess } from 'node:child_process';
import type { Readable } from 'node:stream';
import { SECOND } from '../../../rules/time.ts';

const KEPT = 64 * 1024;
// A cut can leave part of a secret, which would not be recognised. This margin is long enough to cover it.
const MARGIN = 2000;

/** Reads all that the streams give, and keeps one end of it. The function that it returns gives that text. */
export function capture(end: 'head' | 'tail', ...streams: (Readable | null)[]) {
  let kept = '';
  let isCut = false;
  const take = (text: string) => {
    if (isCut && end === 'head') return;
    isCut ||= kept.length + text.length > KEPT;
    kept = end === 'head' ? (kept + text).slice(0, KEPT) : (kept + text).slice(-KEPT);
  };
  for (const stream of streams) stream?.setEncoding('utf8').on('data', take);
  return (clean: (text: string) => string) => {
    const text = clean(kept);
    return { text: !isCut ? text : end === 'head' ? text.slice(0, -MARGIN) : text.slice(MARGIN), isCut };
  };
}

/** Lets a child close after it has exited, even if something that it started still holds its output open. */
export function closeAfterExit(child: ChildProcess): void {
  child.once('exit', () => {
    // Wait for a turn of the event loop, so that what is already in the pipes is read first.
    const letGo = () => setImmediate(() => [child.stdout, child.stderr].map((stream) => stream?.destroy()));
    setTimeout(letGo, SECOND).unref();
  });
}
