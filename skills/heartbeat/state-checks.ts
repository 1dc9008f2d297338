import { messageOf, UsageError } from '../../rules/errors.ts';
import { formatMoment, formatSpan } from '../../rules/local-time.ts';
import { isHeld } from '../../rules/quiet-hours.ts';
import type { Ending } from '../../rules/run-record.ts';
import { HOUR, MINUTE } from '../../rules/time.ts';
import { count, withFullStop } from '../../rules/wording.ts';
import { configState } from '../../state/files/config-state.ts';
import { inboxMonths } from '../../state/files/inbox.ts';
import { outbox } from '../../state/files/outbox.ts';
import { runs } from '../../state/files/runs.ts';
import { pruneAudit } from '../../state/household/audit.ts';
import { readTiers } from '../../state/household/document.ts';
import type { Check, Finding } from './check.ts';

const A_SECOND_NIGHT = 12 * HOUR;
const DELIVERY_PATIENCE = 15 * MINUTE;

export const checkStateFiles: Check = async ({ home, state, readable }) => {
  const findings: Finding[] = [];
  for (const file of [...readable, ...inboxMonths(home).slice(-1)]) {
    const name = file.path ?? file.name;
    const fault = { id: `state:${name}`, subject: name, cleared: `${name} can be read again.` };
    await state.verify(file).catch((error) => findings.push({ ...fault, text: messageOf(error) }));
  }
  return findings;
};

function runFinding(skill: string, { outcome, at, detail }: Ending, zone: string, isOwn: boolean): Finding[] {
  const when = formatMoment(Date.parse(at), zone);
  const kind = outcome === 'killed' ? 'failed' : outcome;
  if (kind !== 'missed' && kind !== 'stuck' && kind !== 'failed') return [];
  const what = { missed: 'was missed', stuck: `got stuck on ${when}`, failed: `failed on ${when}` }[kind];
  const text = `${withFullStop(`${skill} ${what}: ${detail}`)} See \`daybell why ${skill}\`.`;
  // One of the owner's also stops failing by being removed.
  const cleared = `${skill} is ${isOwn ? 'no longer failing' : 'running again'}.`;
  return [{ id: `${kind}:${skill}`, subject: skill, text, cleared }];
}

export const checkRuns: Check = async ({ state, zone, ownSkills }, open) => {
  const { skills } = await state.read(runs);
  return Object.entries(skills).flatMap(([skill, { last }]) => {
    // The runner reports the heartbeat's own failures, and checkDeliveries reports those of deliver.
    if (!last || skill === 'heartbeat' || skill === 'deliver') return [];
    // The brief names a first night's failure, so it needs no alert until the second.
    if (last.in_brief_since && Date.parse(last.at) - Date.parse(last.in_brief_since) < A_SECOND_NIGHT)
      return [];
    // A retry that has not finished is no recovery yet.
    const isUndecided = last.outcome === 'waiting' || last.outcome === 'interrupted';
    if (isUndecided) return open.filter(({ subject, check }) => subject === skill && check === 'runs');
    const isOwn = ownSkills.some(({ name }) => name === skill);
    return runFinding(skill, last, zone, isOwn);
  });
};

export const checkDeliveries: Check = async ({ state, settings, now, zone }) => {
  const stuck = (await state.read(outbox)).queued.filter(
    (message) =>
      Date.parse(message.created_at) <= now - DELIVERY_PATIENCE &&
      ![now, now - DELIVERY_PATIENCE].some((instant) => isHeld(message, settings.quiet_hours, instant, zone)),
  );
  if (!stuck[0]) return [];
  const age = formatSpan(now - Date.parse(stuck[0].created_at));
  const text = `Delivery is stuck: ${count(stuck.length, 'message')} waiting, the oldest for ${age}. See \`daybell why deliver\`.`;
  return [{ id: 'delivery', text, cleared: 'messages are being delivered again.' }];
};

export const checkConfig: Check = async ({ state }) => {
  const { error } = await state.read(configState);
  if (!error) return [];
  const text = `The configuration is broken, so Daybell is using the last good one.\n${error}`;
  return [{ id: 'config', text, cleared: 'the configuration is valid again, and in use.' }];
};

export const checkOwnSkills: Check = async ({ ownSkills, state }) => {
  const findings = new Map<string, Finding>();
  const report = (id: string, subject: string, text: string) =>
    findings.set(id, { id, subject, text, cleared: `${subject} is no longer broken.` });

  for (const { name, kind, fault, files } of ownSkills) {
    if (fault) report(`${kind}:${name}`, name, `Your ${kind} ${name} cannot run. ${fault}`);
    for (const file of files)
      await state.verify(file).catch((error) => report(`state:${file.name}`, file.name, messageOf(error)));
  }
  return [...findings.values()];
};

/** It also prunes the audit, which must not outlast its retention just because nobody calls. */
export const checkHousehold: Check = async (context) => {
  try {
    const { audit } = await readTiers(context);
    if (!context.dryRun) await pruneAudit(context.home, audit, context.now);
    return [];
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const text = `The household’s tiers cannot be read, so every chat and MCP call is refused.\n${messageOf(error)}`;
    return [{ id: 'tiers', text, cleared: 'the household’s tiers can be read again.' }];
  }
};
