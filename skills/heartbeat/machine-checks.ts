import { statfsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { homePaths } from '../../state/home.ts';
import { listFolder, MIB } from '../../state/read-file.ts';
import type { Check } from './check.ts';

// A disk that hovers at a threshold would otherwise send a message with every heartbeat.
const POINTS_TO_CLEAR = 2;

export function diskLevel(
  percent: number,
  thresholds: { warn: number; critical: number },
  openId: string | undefined,
): 'disk' | 'disk-critical' | undefined {
  if (percent >= thresholds.critical - (openId === 'disk-critical' ? POINTS_TO_CLEAR : 0))
    return 'disk-critical';
  return percent >= thresholds.warn - (openId ? POINTS_TO_CLEAR : 0) ? 'disk' : undefined;
}

export const checkDisk: Check = async ({ home, options }, open) => {
  const { blocks, bfree, bavail, bsize } = statfsSync(home);
  // As df counts it: space reserved for root is not the owner's to use.
  const percent = (100 * (blocks - bfree)) / (blocks - bfree + bavail);
  const thresholds = { warn: options.disk_warn_percent, critical: options.disk_critical_percent };
  const id = diskLevel(percent, thresholds, open.find(({ subject }) => subject === 'disk')?.id);
  if (!id) return [];

  const usage = `the disk that holds ${home} is ${Math.floor(percent)}% full, with ${Math.floor((bavail * bsize) / MIB)} MiB free`;
  const text =
    id === 'disk' ? `Warning: ${usage}. Free some space.` : `Critical: ${usage}. Free some space now.`;
  return [{ id, subject: 'disk', text, cleared: 'the disk has enough space again.' }];
};

export const checkLogs: Check = async ({ home, options }) => {
  const { logs } = homePaths(home);
  const files = [
    // The activity log has its own size limit.
    ...listFolder(logs)
      .filter((name) => !name.startsWith('activity-'))
      .map((name) => join(logs, name)),
    ...listFolder(home)
      .filter((name) => name.endsWith('.log'))
      .map((name) => join(home, name)),
  ].map((path) => ({ path, size: statSync(path, { throwIfNoEntry: false })?.size ?? 0 }));

  const total = files.reduce((sum, { size }) => sum + size, 0) / MIB;
  if (total <= options.log_limit_mib) return [];
  const largest = files.reduce((a, b) => (b.size > a.size ? b : a));
  const text = `Logs have grown to ${Math.round(total)} MiB. The largest is ${largest.path}. Empty or rotate it.`;
  return [{ id: 'logs', text, cleared: 'the logs are small again.' }];
};
