// What the daemon and the chat poller need because they run for months.
import { watch } from 'node:fs';
import { basename } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { homePaths } from '../../state/home.ts';

// Editors save in several steps.
const SETTLING_TIME = 300;

/** Left alone, V8 lets days of small garbage pile up, and optimises code that runs once a minute. */
export function keepHeapSmall(): () => void {
  setFlagsFromString('--expose-gc --no-opt --no-sparkplug --semi-space-growth-factor=1');
  return runInNewContext('gc');
}

export function watchConfig(home: string, onChange: () => void): () => void {
  let settling: NodeJS.Timeout | undefined;
  try {
    const watcher = watch(home, (_, name) => {
      if (name !== basename(homePaths(home).config)) return;
      clearTimeout(settling);
      settling = setTimeout(onChange, SETTLING_TIME);
    }).on('error', () => {});
    return () => {
      clearTimeout(settling);
      watcher.close();
    };
  } catch {
    // The system is out of watches. The file is read again within a minute anyway.
    return () => {};
  }
}
