// Whether the process behind a claim is still there and still within its time.

import { readFileSync } from 'node:fs';
import { orUndefined } from '../rules/errors.ts';
import type { Claim } from '../rules/run-record.ts';
import { iso } from '../rules/time.ts';
import { uniqueId } from './unique-id.ts';

function startOnLinux(pid: number): string | undefined {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  // The fields are counted from the end of the command's name, which may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
  const isZombie = fields[0] === 'Z';
  return isZombie ? undefined : `${boot}/${fields[19]}`;
}

function startByPs(pid: number): string {
  const { execFileSync } = process.getBuiltinModule('node:child_process');
  const env = { TZ: 'UTC', LC_ALL: 'C' };
  return execFileSync('/bin/ps', ['-o', 'lstart=', '-p', String(pid)], { encoding: 'utf8', env }).trim();
}

/** When a process started, as the system tells it, or undefined if there is no such process. */
export function processStart(pid: number, platform = process.platform): string | undefined {
  return orUndefined(() => (platform === 'linux' ? startOnLinux(pid) : startByPs(pid)));
}

function monotonicNow(): number {
  return Number(process.hrtime.bigint() / 1_000_000n);
}

export function newClaim(now: number, lease: number): Claim {
  const start = processStart(process.pid);
  if (!start) throw new Error('Cannot tell processes apart here: /proc (Linux) or /bin/ps is needed.');
  const holder = { pid: process.pid, process_start: start };
  return { id: uniqueId(), at: iso(now), ...holder, lease_ends: monotonicNow() + lease };
}

export function renewed(claim: Claim, lease: number): Claim {
  return { ...claim, lease_ends: monotonicNow() + lease };
}

export function claimHealth(claim: Claim): 'live' | 'killed' | 'stuck' {
  if (processStart(claim.pid) !== claim.process_start) return 'killed';
  return monotonicNow() > claim.lease_ends ? 'stuck' : 'live';
}
