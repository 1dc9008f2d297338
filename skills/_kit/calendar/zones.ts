// What the zone names in one calendar mean.
import { findIana } from 'windows-iana';
import { SECOND, startOfDay } from '../../../rules/time.ts';
import { quote } from '../../../rules/wording.ts';
import { findZone, zoneOfCity } from '../../../rules/zone-names.ts';
import { type Offsets, offsetsOf } from '../../../rules/zone-offsets.ts';
import type { Spend } from './budget.ts';
import { Properties } from './properties.ts';
import type { Block } from './scan.ts';
import { instantOf, parseOffset, type Stamp, UTC } from './stamp.ts';
import { parseVtimezone } from './vtimezone.ts';

// Names that are neither a city nor a Windows zone: IANA's three-letter ones, and some of Outlook's labels.
const OTHER_NAMES: Record<string, string> = {
  CET: 'Europe/Brussels',
  EET: 'Europe/Athens',
  WET: 'Europe/Lisbon',
  Z: 'UTC',
  ALASKA: 'America/Anchorage',
  ARIZONA: 'America/Phoenix',
  BRASILIA: 'America/Sao_Paulo',
  HAWAII: 'Pacific/Honolulu',
  'COORDINATED UNIVERSAL TIME': 'UTC',
};

/** An IANA name, perhaps behind a prefix such as "/mozilla.org/20050126_1/". */
function ianaZone(id: string): string | undefined {
  const parts = id.split('/');
  return findZone(id) ?? findZone(parts.slice(-2).join('/')) ?? findZone(parts.slice(-3).join('/'));
}

/** A Windows name, or one of Outlook's labels: "(UTC+01:00) Amsterdam, Berlin", "Eastern Time (US & Canada)". */
function conventionalZone(id: string): string | undefined {
  const label = id.replace(/^\((?:UTC|GMT)[^)]*\)\s*/, '');
  const windowsName = label.replace(
    / (?:standard |daylight )?time(?: \((?:US (?:&|and) )?Canada\))?$/i,
    ' Standard Time',
  );
  const cities = label !== id || label.includes(',') ? label.split(/[,/]/) : [];
  const named = findIana(windowsName, '001')[0] ?? OTHER_NAMES[label.toUpperCase()];
  return named ? findZone(named) : cities.map(zoneOfCity).find(Boolean);
}

/** For a name that the calendar uses and does not define. */
function byConvention(id: string): Offsets | undefined {
  const zone = conventionalZone(id);
  if (zone) return offsetsOf(zone);

  const written = /^(?:UTC|GMT) ?([+-][\d:]+)$/i.exec(id)?.[1];
  const offset = written ? parseOffset(written) : undefined;
  return offset === undefined ? undefined : () => offset;
}

// Writers disagree with themselves about a name's punctuation.
function plain(id: string): string {
  return id
    .toLowerCase()
    .replace(/["\\]|:$/g, '')
    .trim();
}

export class CalendarZones {
  readonly #defined: Map<string, Block>;
  readonly #resolved = new Map<string, Offsets | undefined>();
  readonly #openBudget: () => Spend;
  readonly #ownZone: string;
  readonly #viewerZone: string;

  constructor(blocks: readonly Block[], ownZone: string, viewerZone: string, openBudget: () => Spend) {
    this.#defined = new Map(blocks.map((block) => [plain(new Properties(block.text).raw('TZID')), block]));
    this.#ownZone = ownZone;
    this.#viewerZone = viewerZone;
    this.#openBudget = openBudget;
  }

  /** The runtime's data goes before the calendar's, which is often years out of date. */
  #find(id: string): Offsets | undefined {
    return this.#resolved.getOrInsertComputed(id, () => {
      const zone = ianaZone(id);
      if (zone) return offsetsOf(zone);
      const text = this.#defined.get(plain(id))?.text ?? '';
      return /TZOFFSETTO/i.test(text) ? parseVtimezone(text, this.#openBudget) : byConvention(id);
    });
  }

  ianaName(id: string): string | undefined {
    return ianaZone(id.trim()) ?? conventionalZone(id.trim());
  }

  named(id: string): Offsets {
    const offsets = this.#find(id.trim());
    if (!offsets) throw new Error(`its time zone ${quote(id)} is unknown`);
    return offsets;
  }

  /** The zone of times that name none. */
  get floating(): Offsets {
    return (this.#ownZone ? this.#find(this.#ownZone) : undefined) ?? offsetsOf(this.#viewerZone);
  }

  /** The day that a time stands for in an all-day series. Exchange writes local midnight in UTC. */
  dayOf(stamp: Stamp): number {
    if (stamp.offsets !== UTC || stamp.wall === startOfDay(stamp.wall)) return startOfDay(stamp.wall);
    const instant = instantOf(stamp, UTC);
    const zones = [
      this.floating,
      ...[...this.#defined.keys()].slice(0, 20).flatMap((id) => this.#find(id) ?? []),
    ];
    // Google ends a series at the last second of a local day.
    const isEdgeOfDay = (wall: number) =>
      wall === startOfDay(wall) || wall + SECOND === startOfDay(wall + SECOND);
    return startOfDay(zones.map((offsets) => instant + offsets(instant)).find(isEdgeOfDay) ?? stamp.wall);
  }
}
