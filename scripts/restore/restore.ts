import { join } from 'node:path';
import { messageOf, UsageError } from '../../rules/errors.ts';
import { formatMoment, localDate } from '../../rules/local-time.ts';
import { BLANK } from '../../rules/secret-filter.ts';
import { iso } from '../../rules/time.ts';
import { parseMoment } from '../../rules/typed-dates.ts';
import { count } from '../../rules/wording.ts';
import { findZone } from '../../rules/zone-names.ts';
import { Repository } from '../../skills/backup/git.ts';
import { ConfigDraft } from '../../state/config/edit.ts';
import { createHome } from '../../state/create-home.ts';
import { taskTz } from '../../state/files/task-tz.ts';
import { homePaths } from '../../state/home.ts';
import { readBytes } from '../../state/read-file.ts';
import { Secrets } from '../../state/secrets.ts';
import { uniqueId } from '../../state/unique-id.ts';
import type { Invocation } from '../commands/invocation.ts';
import { print, warn } from '../runner/output.ts';
import { applyRestore, unplacedPath } from './apply.ts';
import { type Plan, planRestore } from './plan.ts';
import { refuseUnwritable } from './preflight.ts';
import { fetchInto, readSnapshot, type Snapshot, scratchFolder } from './snapshot.ts';

interface Flags {
  at?: string;
  from?: string;
  yes?: boolean;
}

const MOST_LISTED = 10;

function listed(files: Plan['files'], most = Infinity): string[] {
  const names = files
    .slice(0, most)
    .map(({ name, content }) => `  ${name}${content ? '' : ' (not in the backup)'}`);
  return files.length > most ? [...names, `  and ${files.length - most} more`] : names;
}

/** What the backup does not give back. It is said before the owner is asked, and again afterwards. */
function leftOut({ hiddenLines, blanks }: Plan): string[] {
  const inConfig = `Secrets are not backed up. Put them back in config.yaml, at line ${hiddenLines.join(', ')}.`;
  const inOthers = blanks.map(
    ({ name, lines }) =>
      `A secret was left out of ${name}, so the restored file has ${BLANK} at line ${lines.join(', ')}.`,
  );
  return hiddenLines.length > 0 ? [inConfig, ...inOthers] : inOthers;
}

const STOP_THE_OTHER =
  'If Daybell still runs on the machine that made this backup, stop it there with `daybell service uninstall`, or end `daybell start`. Otherwise every brief and reminder will come twice.';

/** A date means the owner's, and on a lost home only the backup knows where that is. */
function ownerZone(home: string, { files }: Snapshot): string {
  const zones = `state/${taskTz.name}`;
  const zoneIn = (bytes?: Buffer) => /"current_tz": "([^"]+)"/.exec(String(bytes))?.[1];
  const homeZone = () => new ConfigDraft(String(files.get('config.yaml'))).get('home_zone') ?? '';
  return findZone(zoneIn(readBytes(join(home, zones))) ?? zoneIn(files.get(zones)) ?? homeZone()) ?? 'UTC';
}

async function restoreHome({ home, json, pretendNow = Date.now() }: Invocation, { at, from, yes }: Flags) {
  using scratch = scratchFolder();
  const local = new Repository(homePaths(home).backup);
  const configured =
    new Secrets(home).get('DAYBELL_BACKUP_REMOTE') ?? ConfigDraft.of(home).get('backup', 'remote');
  const address = from ?? (local.exists ? undefined : configured);
  const fetched = address ? await fetchInto(scratch.path, { address, base: from ? '.' : home }) : undefined;
  if (configured && !fetched) warn('Using this home’s own backups. To take the remote’s, give --from.');

  const latest = await readSnapshot(fetched ?? local);
  const zone = ownerZone(home, latest);
  // An instant includes a backup made at it, and a date includes its whole day.
  const before = at && parseMoment(at, zone, 'end', localDate(pretendNow, zone)) + Number(at.includes(':'));
  const snapshot = before ? await readSnapshot(fetched ?? local, before, zone) : latest;
  const when = `${formatMoment(snapshot.at, zone)} (${zone})`;
  const isOwn = local.exists && (await local.commits()).some(({ id }) => id === latest.id);
  const cautions = isOwn ? [] : [STOP_THE_OTHER];

  const makePlan = () => planRestore(home, snapshot, latest, { now: pretendNow, zone });
  const planned = await makePlan();
  refuseUnwritable(planned);
  if (!yes) {
    const preview = [
      `The backup of ${when} would restore the state and change ${count(planned.files.length, 'file')}.`,
      ...listed(planned.files, MOST_LISTED),
      ...leftOut(planned),
      ...cautions,
    ].join('\n');
    if (!process.stdin.isTTY)
      throw new UsageError(`${preview}\nNothing was changed. Add --yes to restore it.`);
    warn(preview);
    const { askYes } = await import('../../skills/_kit/prompts.ts');
    if (!(await askYes('Restore it? What it replaces is kept.'))) throw new Error('Nothing was changed.');
  }
  createHome(home);
  // The home may be new, or have changed while the owner was asked.
  const plan = await makePlan();
  const kept = join(homePaths(home).replaced, `${iso(pretendNow).replaceAll(':', '')}-${uniqueId()}`);
  await applyRestore(home, plan, kept, pretendNow, fetched).catch((cause) => {
    throw new Error(
      `${messageOf(cause)}\nThe restore is not complete, so run it again. What it has replaced is in ${kept}`,
      { cause },
    );
  });

  const answer = {
    backup_at: iso(snapshot.at),
    files: plan.files.map(({ name }) => name),
    replaced: kept,
    hidden_lines: plan.hiddenLines,
    blanks: plan.blanks,
    not_placed: plan.unplaced.map(({ name }) => unplacedPath(kept, name)),
    ...plan.fields,
  };
  const done = [`Restored the backup of ${when}. What it replaced is in ${kept}`, ...listed(plan.files)];
  print(json ? JSON.stringify(answer) : done.join('\n'));
  for (const remark of [...leftOut(plan), ...plan.remarks]) warn(remark);
  for (const path of answer.not_placed)
    warn(`The backup does not say where this task list belongs. Move it there yourself: ${path}`);
  if (fetched) warn('secrets.env is not backed up. `daybell doctor` names any secret that is missing.');
  for (const caution of cautions) warn(caution);
}

export async function restore(invocation: Invocation, given: Flags): Promise<number> {
  await restoreHome(invocation, given).catch((error) => {
    if (error instanceof UsageError) throw error;
    throw new Error(new Secrets(invocation.home).redact(messageOf(error)));
  });
  return 0;
}
