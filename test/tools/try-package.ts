// Installs Daybell outside the checkout, as its users would, and uses it. It needs the npm registry.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { mebibytesIn } from './bench/measure.ts';

const LARGEST_MIB = 60;
const MORNING = '2027-01-04T08:00Z';

const checkout = resolve('.');
const work = mkdtempSync(join(tmpdir(), 'daybell-package-'));
// npm's own variables would point an inner npm back at the checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local_prefix)/.test(name)),
);

const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, env: { ...env, TZ: 'UTC' }, encoding: 'utf8', stdio: 'pipe' });

const SOURCES: Record<string, () => string> = {
  tarball: () => join(work, run(checkout, 'npm', 'pack', '--silent', '--pack-destination', work).trim()),
  git: () => `git+file://${checkout}`,
};

function tryInstalling(name: string, source: string): void {
  const project = join(work, name);
  const home = join(project, 'home');
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{}');
  run(project, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', source);
  const daybell = (...args: string[]) => run(project, 'node_modules/.bin/daybell', ...args, '--home', home);

  assert.match(daybell('demo', '--now', MORNING), /Monday 4 January 2027/);
  daybell('skill', 'new', 'hello');
  const delivered = daybell('tick', '--now', MORNING);
  assert.match(delivered, /Monday 4 January 2027/);
  assert.match(delivered, /Hello from hello/);
  daybell('status', '--now', MORNING);
  run(project, process.execPath, join(home, 'skills/hello/skill.mjs'));
  run(
    project,
    join(checkout, 'node_modules/.bin/tsc'),
    '--noEmit',
    '--strict',
    '-p',
    join(home, 'skills/jsconfig.json'),
  );

  const size = mebibytesIn([join(project, 'node_modules')]);
  assert.ok(size <= LARGEST_MIB, `${size} MiB is more than ${LARGEST_MIB}.`);
  console.log(
    `${name}: ran demo, tick and a skill of the owner's, whose types check. ${size.toFixed(1)} MiB after use.`,
  );
}

try {
  const chosen = process.argv.slice(2);
  for (const [name, source] of Object.entries(SOURCES))
    if (chosen.length === 0 || chosen.includes(name)) tryInstalling(name, source());
} finally {
  rmSync(work, { recursive: true, force: true });
}
