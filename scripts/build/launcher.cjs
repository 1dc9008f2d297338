// Starts a bundle from V8's compiled code. That is twice as fast as Node's own compile cache, because each
// frequent command saves only what it compiled on its first run, the functions that it called included.
const { existsSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { Script } = require('node:vm');

const FREQUENT =
  /^(start|tick|status|agenda|chat|mcp|daemon-pass|host-(heartbeat|tz-sync|check-calendar|deliver|morning-brief))$/;

const isCommand = (/** @type {string} */ word, /** @type {number} */ index) =>
  index > 1 && !word.startsWith('-') && !/^--(home|now)$/.test(String(process.argv[index - 1]));
const word = process.argv.find(isCommand) || '';
const command = FREQUENT.test(word) ? word : word.startsWith('host-') ? 'host' : 'other';
const filename = `${__dirname}/${command === 'start' ? 'daemon' : 'bundle'}.cjs`;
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
