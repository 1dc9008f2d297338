// Preloaded into Daybell's processes. SOAK_TRAP names one of them, a signal, and the step at which it gets that
// signal: a step is any call that changes the disk. The gap between two renames is too short to hit from outside.
const fs = require('node:fs');

const { victim, signal, step } = JSON.parse(process.env.SOAK_TRAP ?? '{}');
const STEPS = 'mkdir rmdir mkdirSync rmdirSync rmSync renameSync fsyncSync chmodSync appendFileSync'.split(
  ' ',
);

if (process.argv[2] === victim) {
  let taken = 0;
  for (const name of STEPS) {
    const real = Reflect.get(fs, name);
    Reflect.set(fs, name, (/** @type {unknown[]} */ ...given) => {
      if (++taken === step) {
        fs.writeSync(2, `trapped ${process.pid} before ${name}\n`);
        process.kill(process.pid, signal);
      }
      return real(...given);
    });
  }
}
