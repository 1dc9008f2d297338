// The outside services: those that other skills found failing, and the one that watches Daybell itself.
import { formatMoment } from '../../rules/local-time.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../rules/time.ts';
import { calendarState } from '../../state/files/calendar-state.ts';
import { outbox } from '../../state/files/outbox.ts';
import { taskTz } from '../../state/files/task-tz.ts';
import type { Trouble } from '../../state/files/trouble.ts';
import type { Check } from './check.ts';

// An outage must last both in time and in attempts, so that two failures either side of a sleep are not an outage.
export const CHANNEL_OUTAGE = { time: 15 * MINUTE, failures: 3 };
const SOURCE_OUTAGE = { time: 2 * HOUR, failures: 8 };
const NOTICE_OF_EXPIRY = 2 * DAY;

export function isOutage({ since, failures }: Trouble, now: number, outage: typeof CHANNEL_OUTAGE): boolean {
  const length = now - Date.parse(since);
  return (length >= outage.time && failures >= outage.failures) || (length >= DAY && failures >= 3);
}

export const checkChannels: Check = async ({ state, settings, now, zone }) => {
  const configured = new Map(Object.entries(settings.channels ?? {}));
  return Object.values((await state.read(outbox)).channels).flatMap(({ trouble }) => {
    if (!trouble || !configured.get(trouble.name)) return [];
    const { name, text, fault, since } = trouble;
    if (fault === 'passing' && !isOutage(trouble, now, CHANNEL_OUTAGE)) return [];
    const what =
      fault === 'passing'
        ? `${name} has been failing since ${formatMoment(Date.parse(since), zone)}: ${text}. Its messages are kept and retried.`
        : `${name} refused a message: ${text}. Once that is mended, run \`daybell outbox retry\`.`;
    return { id: `channel:${name}`, text: what, cleared: `${name} is delivering again.` };
  });
};

export const checkSources: Check = async ({ state, now }, open) => {
  const troubles = [...(await state.read(calendarState)).troubles, ...(await state.read(taskTz)).troubles];
  const findings = troubles.flatMap((trouble) => {
    const slug = trouble.name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-');
    const id = `source:${slug.replace(/-$/, '')}`;
    // Once raised, it stays open until the source is read, whatever its next failure is.
    const isRaised =
      trouble.fault === 'access' ||
      isOutage(trouble, now, SOURCE_OUTAGE) ||
      open.some((problem) => problem.id === id);
    return isRaised ? [{ id, text: trouble.text, cleared: `${trouble.name} can be read again.` }] : [];
  });
  return [...new Map(findings.map((finding) => [finding.id, finding])).values()];
};

/** It stays open past the end, so that only a new grant clears it. */
export const checkGoogleAccess: Check = async ({ settings, now, zone }) => {
  const ends = settings.google?.access_ends;
  const end = ends ? Date.parse(ends) : Infinity;
  if (end - now > NOTICE_OF_EXPIRY) return [];
  const text =
    `Access to Google ${end > now ? 'ends' : 'ended'} on ${formatMoment(end, zone)}. ` +
    'Run `daybell connect google` to renew it. To make it last, first publish the app in the Google Cloud console.';
  return [{ id: 'google-access', text, cleared: 'access to Google is no longer ending.' }];
};

/** The watching service reports a ping that does not arrive, so only a refusal is reported here. */
export const ping: Check = async ({ settings, secrets, dryRun }, open) => {
  const url = secrets.get('DAYBELL_PING_URL') ?? settings.ping_url;
  if (!url) return [];
  const unchanged = open.filter(({ id }) => id === 'ping');
  if (dryRun) return unchanged;

  const { request, statusError } = await import('../_kit/http.ts');
  const reply = await request(url, { timeLimit: 10 * SECOND, acceptsAnyBody: true }).catch(() => undefined);
  if (reply?.ok) return [];
  const error = reply && statusError(reply, 'Check ping_url');
  if (!error || error.fault === 'passing') return unchanged;
  return [
    { id: 'ping', text: `The ping was refused: ${error.message}.`, cleared: 'the ping is accepted again.' },
  ];
};
