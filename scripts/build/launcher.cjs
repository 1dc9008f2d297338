#!/usr/bin/env node
// Starts the bundle from V8's compiled code, which halves the start-up of every process. Node 20 has
// no compile cache of its own. Each frequent command saves what it compiled on its first run,
// and loads only that.
const { existsSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { Script } = require('node:vm');

/** The program file of each frequent command. The build fills it in. */
const PROGRAM_OF = new Map();

const [, , first = ''] = process.argv;
const command = PROGRAM_OF.has(first) ? first : first.startsWith('host-') ? 'host' : 'other';
const filename = `${__dirname}/${PROGRAM_OF.get(command) ?? 'bundle'}.cjs`;
const bundle = readFileSync(filename, 'latin1');
// V8 checks only the length of the source, so the name carries the hash from the bundle's first line.
const build = bundle.slice(3, bundle.indexOf('\n'));

const cachePath = `${__dirname}/${build}-${command}-${process.version}-${process.arch}.cache`;

const cachedData = existsSync(cachePath) ? readFileSync(cachePath) : undefined;
const script = new Script(bundle, { filename, cachedData });

if (!cachedData || script.cachedDataRejected) {
  process.once('exit', (code) => {
    if (code !== 0) return;
    try {
      writeFileSync(`${cachePath}.${process.pid}`, script.createCachedData(), { flush: true, mode: 0o644 });
      renameSync(`${cachePath}.${process.pid}`, cachePath);
    } catch {
      // A read-only installation starts more slowly, and that is all.
    }
  });
}
script.runInThisContext()(require, filename);
