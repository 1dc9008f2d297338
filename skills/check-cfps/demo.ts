import { wallOf } from '../../rules/time.ts';
import type { DemoStage } from '../_kit/hooks.ts';
import type { Commanding } from './manifest.ts';

/** One call closes this week. The others close later, or are outside the owner's regions. */
export default async function demo(_: Commanding, { date, serve }: DemoStage): Promise<string> {
  const call = (name: string, location: string, closes: number) => {
    const hyperlink = `https://${name.toLowerCase().replaceAll(' ', '-')}.example`;
    const conf = { name, date: [wallOf(date(closes + 90))], hyperlink, status: 'open', location };
    return { link: `${hyperlink}/cfp`, until: date(closes), untilDate: wallOf(date(closes)), conf };
  };
  const url = await serve({
    '/all-cfps.json': [
      call('Harbour TypeScript', 'Lisbon (Portugal)', 2),
      call('Lakeside DevOps Days', 'Toronto (Canada)', 40),
      call('Southern TypeScript', 'Perth (Australia)', 3),
    ],
  });
  return `check-cfps: { topics: [typescript, devops], regions: [Europe, Canada], base_url: "${url}" }`;
}
