// Tries everything that is configured, and gives the remedy for whatever fails.
import { statSync } from 'node:fs';
import * as z from 'zod/mini';
import { messageOf } from '../../rules/errors.ts';
import { localDate } from '../../rules/local-time.ts';
import { whereabouts } from '../../rules/whereabouts.ts';
import { count, oneLine } from '../../rules/wording.ts';
import { daysFrom } from '../../skills/_kit/calendar/event.ts';
import { request, statusError } from '../../skills/_kit/http.ts';
import { type Reader, readAllEvents, readAllTasks } from '../../skills/_kit/owner-sources.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import type { SourceProblem } from '../../skills/_kit/sources.ts';
import { readWeather, weatherSpot } from '../../skills/_kit/weather.ts';
import { openChannel } from '../../skills/deliver/open-channel.ts';
import { channelNames } from '../../skills/deliver/work.ts';
import { explainUnknowns } from '../../skills/tessie-brief/explain.ts';
import { readTrips } from '../../skills/tz-sync/read-trips.ts';
import { homePaths } from '../../state/home.ts';
import { readTiers } from '../../state/household/document.ts';
import { attempt, PASSING_REMEDY, type Result } from '../doctor/result.ts';
import { checkScheduler, checkService } from '../doctor/service.ts';
import { ask } from '../runner/manifests.ts';
import { Runner } from '../runner/runner.ts';
import type { Session } from '../session.ts';
import { sendTest } from '../setup/test-message.ts';
import { gitHubProbes, modelProbes } from '../watches/probes.ts';
import { livenessOf } from './liveness.ts';
import { operation, table } from './operation.ts';
import { outlookOf } from './outlook.ts';

function sourceResults(check: string, problems: readonly SourceProblem[], fine: readonly string[]): Result[] {
  const failures = problems.map(
    ({ text, service }) =>
      `${service?.cause ?? text}${service?.fault === 'passing' ? ` ${PASSING_REMEDY}` : ''}`,
  );
  return [
    ...fine.map((detail): Result => ({ check, status: 'ok', detail })),
    ...failures.map((detail): Result => ({ check, status: 'failed', detail })),
  ];
}

const isFine = (source: string, problems: readonly SourceProblem[]) =>
  !problems.some((problem) => source.startsWith(problem.source));

async function checkCalendars(reader: Reader, zone: string): Promise<Result[]> {
  const { events, problems, sources } = await readAllEvents(
    reader,
    daysFrom(localDate(reader.now, zone), zone),
  );
  if (sources.length === 0)
    return [{ check: 'calendars', status: 'note', detail: 'There are none. Add one with `daybell init`.' }];
  const fine = sources.filter((source) => isFine(source, problems));
  const names = fine.length > 8 ? count(fine.length, 'calendar') : fine.join(', ');
  const today = events.filter(({ source }) => fine.includes(source)).length;
  return sourceResults(
    'calendars',
    problems,
    fine.length > 0 ? [`${names}: ${count(today, 'event')} today`] : [],
  );
}

async function checkTasks(reader: Reader, zone: string): Promise<Result[]> {
  const { tasks, problems } = await readAllTasks(reader, zone);
  const open = tasks.filter(({ done, list }) => !done && isFine(list, problems));
  return sourceResults(
    'tasks',
    problems,
    open.length > 0 || problems.length === 0 ? [count(open.length, 'open task')] : [],
  );
}

function checkSecrets({ home, secrets }: Session): Result[] {
  const { secrets: path } = homePaths(home);
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  if (mode === undefined) return [];
  const faults = secrets
    .strayLines()
    .map((line) => `secrets.env, line ${line}: write it as DAYBELL_NAME=value.`);
  if (mode & 0o077) faults.push(`Other users can read secrets.env. Run: chmod 600 ${path}`);
  return faults.map((detail) => ({ check: 'secrets', status: 'failed', detail }));
}

async function checkTiers(session: Session): Promise<Result[]> {
  const check = 'tiers';
  try {
    const { exists, tiers } = await readTiers(session);
    return exists ? [{ check, status: 'ok', detail: count(tiers.size, 'tier') }] : [];
  } catch (error) {
    return [{ check, status: 'failed', detail: messageOf(error) }];
  }
}

async function checkExtras(session: Session, reader: Reader, zone: string): Promise<Result[]> {
  const { settings, secrets } = session;
  const { weather, travel } = settings;
  const itinerary = await session.itinerary();
  const pingUrl = secrets.get('DAYBELL_PING_URL') ?? settings.ping_url;
  const checks = [
    travel.itinerary &&
      readTrips(reader, travel.itinerary, itinerary.home).then(({ trips, problems }) =>
        sourceResults(
          'itinerary',
          problems,
          trips && problems.length === 0 ? [`${count(trips.length, 'stay')} found`] : [],
        ),
      ),
    weather &&
      attempt(session, 'weather', () =>
        readWeather(
          weather,
          weatherSpot(weather, whereabouts(itinerary, reader.now), itinerary.home),
          daysFrom(localDate(reader.now, zone), zone),
        ),
      ),
    pingUrl &&
      attempt(session, 'ping', async () => {
        const reply = await request(pingUrl);
        if (!reply.ok) throw statusError(reply, 'Check ping_url');
        return 'accepted';
      }),
  ];
  return (await Promise.all(checks.map((check) => check || []))).flat();
}

async function checkWatching(session: Session, zone: string): Promise<Result[]> {
  const probes = [...(await gitHubProbes(session, zone)), ...modelProbes(session, zone)];
  return (await Promise.all(probes.map(({ check, run }) => attempt(session, check, run)))).flat();
}

/** A dry run tries each of these skills' sources. */
async function checkSkills(session: Session): Promise<Result[]> {
  const tryOne = async (skill: Skill): Promise<Result[]> => {
    if (await ask(session, skill, 'isIdle')) return [];
    const { finished, detail = '' } = await new Runner(session).runNow(skill, 'manual');
    const check = skill.name;
    if (!finished) return [{ check, status: 'failed', detail: oneLine(detail) }];
    const needs = check === 'tessie-brief' ? explainUnknowns(finished.data, session.settings) : [];
    return [
      { check, status: 'ok', detail: finished.summary.replace(/\n.*/s, '') },
      ...needs.map((need): Result => ({ check, status: 'note', detail: need })),
    ];
  };
  return (
    await Promise.all(session.skills.filter(({ reportsInBrief }) => reportsInBrief).map(tryOne))
  ).flat();
}

export const doctor = operation(
  z.object({ send: z._default(z.boolean(), false) }),
  async (session, { send }) => {
    const { settings, secrets } = session;
    const outlook = await outlookOf(session);
    const reader = { ...session, now: outlook.now, dryRun: true };
    const channels = channelNames(settings).map((name) =>
      attempt(session, name, async () =>
        send ? sendTest(session, name) : (await openChannel(name, settings, secrets)).probe(),
      ),
    );
    const checked = await Promise.all([
      checkCalendars(reader, outlook.zone),
      checkTasks(reader, outlook.zone),
      checkExtras(session, reader, outlook.zone),
      checkTiers(session),
      checkSkills(session),
      checkWatching(session, outlook.zone),
      ...channels,
    ]);

    const results = [...checkSecrets(session), ...checked.flat()];
    if (channels.length === 0)
      results.push({
        check: 'channels',
        status: 'note',
        detail: 'Messages reach only the local inbox. Add a channel with `daybell init`.',
      });
    const liveness = await livenessOf(session, outlook);
    results.push(checkScheduler(liveness), ...checkService(session.home, liveness));

    const failed = results.filter(({ status }) => status === 'failed').length;
    return {
      json: results,
      text: () => table(results.map(({ status, check, detail }) => [status, check, detail])),
      failures: failed > 0 ? [`${count(failed, 'check')} failed.`] : [],
    };
  },
);
