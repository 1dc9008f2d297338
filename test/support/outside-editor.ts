// Another program that adds a line to a file 50 times a second, and takes no lock.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

export const SAVES = {
  appends: (path, line) => appendFileSync(path, line),
  'rewrites in place': (path, line) => writeFileSync(path, readFileSync(path, 'latin1') + line, 'latin1'),
  'saves by rename': (path, line) => {
    writeFileSync(`${path}.new`, readFileSync(path, 'latin1') + line, 'latin1');
    renameSync(`${path}.new`, path);
  },
  'adds at the top': (path, line) => writeFileSync(path, line + readFileSync(path, 'latin1'), 'latin1'),
};

/** Returns what stops it, which gives the lines that it wrote. */
export async function startEditor(path, how) {
  const editor = fork(import.meta.filename, [path, how], { execArgv: [] });
  await once(editor, 'message');
  return async () => {
    editor.send('stop');
    const [lines] = await once(editor, 'message');
    return lines;
  };
}

if (import.meta.main) {
  const [path, how] = process.argv.slice(2);
  const lines = [];
  setInterval(() => {
    lines.push(`Theirs ${lines.length}`);
    SAVES[how](path, `${lines.at(-1)}\n`);
    if (lines.length === 1) process.send('started');
  }, 20).unref();
  process.on('message', () => process.send(lines, () => process.exit()));
}
