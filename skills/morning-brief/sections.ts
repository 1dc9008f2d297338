// The sections that other skills declare for the brief.

import { messageOf } from '../../rules/errors.ts';
import type { SectionContext } from '../_kit/hooks.ts';
import type { BriefSection } from '../_kit/manifest.ts';
import type { Context } from '../_kit/skill.ts';
import type { SourceProblem } from '../_kit/sources.ts';

type Sources = Pick<Context, 'builtIn' | 'settings' | 'steps'> & { state: unknown };
type LinesOn = (date: string, context: SectionContext) => Promise<string[]>;

export interface Section extends BriefSection {
  lines: string[];
  problems: SourceProblem[];
}

async function linesOf({ heading, load }: BriefSection, skill: string, date: string, sources: Sources) {
  const { settings, steps, state } = sources;
  if (load) {
    const { default: linesOn } = (await load()) as { default: LinesOn };
    return linesOn(date, { options: settings.options[skill], state } as SectionContext);
  }
  const { data, failure } = steps[skill] ?? {};
  if (failure !== undefined) throw new Error(`${heading} could not be checked: ${failure}`);
  return (data as { lines?: string[] } | undefined)?.lines ?? [];
}

/** A section that `shows` refuses is left empty. */
export function readSections(sources: Sources, date: string, shows: (skill: string) => boolean) {
  const read = async (source: string, section: BriefSection): Promise<Section> => {
    try {
      const lines = shows(source) ? await linesOf(section, source, date, sources) : [];
      return { ...section, lines, problems: [] };
    } catch (error) {
      return { ...section, lines: [], problems: [{ source, text: messageOf(error), extent: 'whole' }] };
    }
  };
  return Promise.all(
    sources.builtIn.flatMap(({ name, brief }) => (brief?.section ? read(name, brief.section) : [])),
  );
}
