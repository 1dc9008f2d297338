// From a server's root, a principal or one calendar, to the account's calendars. tsdav's own discovery
// swallows errors, and cannot start at a calendar.
import { propfind } from 'tsdav';
import { oneLine } from '../../../rules/wording.ts';
import { PortalError } from '../portal.ts';
import { faultOf, ServiceError } from '../service-error.ts';
import { type Connection, notCaldav, WrongUrlError } from './connection.ts';
import { pathOf, type Resource, resolveHref } from './resources.ts';

interface Calendar {
  name: string;
  url: URL;
  /** Such as VEVENT. Empty when it may hold any. */
  components: string[];
}

const OF_A_CALENDAR = { 'd:resourcetype': {}, 'd:displayname': {}, 'c:supported-calendar-component-set': {} };
const OF_A_PRINCIPAL = { 'c:calendar-home-set': {} };
const OF_ANYTHING = { ...OF_A_CALENDAR, ...OF_A_PRINCIPAL, 'd:current-user-principal': {} };

function isCalendar({ props }: Resource): boolean {
  return 'calendar' in (props.resourcetype ?? {});
}

function calendarOf({ url, props }: Resource): Calendar {
  return {
    name: oneLine(props.displayname ?? '') || oneLine(pathOf(url).split('/').at(-1) ?? '') || 'Calendar',
    url,
    components: props.supportedCalendarComponentSet?.comp.map((comp) => comp._attributes.name) ?? [],
  };
}

async function describe(connection: Connection, url: URL, props: object): Promise<Resource> {
  const answer = await connection.ask(url, (target) => propfind({ ...target, props, depth: '0' }));
  const [resource] = answer.resources;
  if (!resource) throw notCaldav();
  if (!resource.ok) throw connection.errorFor(resource.status);
  return resource;
}

async function calendarsIn(connection: Connection, home: URL): Promise<Resource[]> {
  const { url, resources } = await connection.ask(home, (target) =>
    propfind({ ...target, props: OF_A_CALENDAR, depth: '1' }),
  );
  const own = resources.find((resource) => pathOf(resource.url) === pathOf(url));
  if (own && !own.ok) throw connection.errorFor(own.status);
  // A member that the server could not describe may be a calendar. Reading it will tell, or give the reason.
  const isInDoubt = (member: Resource) =>
    member !== own && member.status !== 404 && !member.props.resourcetype;
  return resources.filter((resource) => isCalendar(resource) || isInDoubt(resource));
}

async function discoverFrom(connection: Connection, url: URL): Promise<Calendar[]> {
  const start = await describe(connection, url, OF_ANYTHING);
  if (isCalendar(start)) return [calendarOf(start)];

  const principalHref = start.props.currentUserPrincipal?.href[0];
  const principal =
    principalHref && !start.props.calendarHomeSet?.href.length
      ? await describe(connection, resolveHref(principalHref, start.url), OF_A_PRINCIPAL)
      : start;
  const homes = principal.props.calendarHomeSet?.href ?? [];
  if (homes.length === 0) throw notCaldav();

  const found: Resource[] = [];
  for (const home of homes) found.push(...(await calendarsIn(connection, resolveHref(home, principal.url))));
  if (found.length === 0)
    throw new ServiceError('the account has no calendars. Check `url` and `username`', 'refused');
  return found.map(calendarOf).sort((a, b) => (a.name + a.url < b.name + b.url ? -1 : 1));
}

export async function discover(connection: Connection): Promise<Calendar[]> {
  const { url } = connection;
  try {
    return await discoverFrom(connection, url);
  } catch (error) {
    // A server's own front page looks like a portal's.
    const mayBeElsewhere = faultOf(error) === 'refused' || error instanceof PortalError;
    // This is tried only from the root, so that a mistyped calendar does not turn into the whole account.
    if (url.pathname !== '/' || !mayBeElsewhere) throw error;
    return discoverFrom(connection, new URL('/.well-known/caldav', url)).catch((second) => {
      // Many servers lack this address, so a refusal of it is not worth reporting.
      throw second instanceof WrongUrlError ? error : second;
    });
  }
}
