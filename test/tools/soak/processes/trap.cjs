// Preloaded into Daybell's processes. SOAK_TRAP names one of them, a signal, and the step at which it gets that
// signal: a step is any call that changes the disk. The gap between two renames is too short to hit from outside.
const fs = require('node:fs');

const { victim, signal, step, call = '', marker } = JSON.parse(process.env.SOAK_TRAP ?? '{}');
const STEPS = 'mkdir rmdir mkdirSync rmdirSync rmSync renameSync fsyncSync chmodSync appendFileSync'.split(
  ' ',
);

/** One tick may start a skill twice, and only one of them is to be signalled. */
function isFirst() {
  try {
    fs.writeFileSync(marker, '', { flag: 'wx' });
    return true;
  } catch {
    return false;
  }
}

if (process.argv[2] === victim) {
  let taken = 0;
  for (const name of STEPS) {
    const real = Reflect.get(fs, name);
    Reflect.set(fs, name, (/** @type {unknown[]} */ ...given) => {
      const isCounted = new RegExp(call).test(`${name} ${given.slice(0, 2).join(' ')}`);
      if (isCounted && ++taken === step && isFirst()) {
        fs.writeSync(2, `trapped ${process.pid} before ${name}\n`);
        process.kill(process.pid, signal);
      }
      return real(...given);
    });
  }
}
