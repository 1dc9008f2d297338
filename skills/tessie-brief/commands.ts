import { command } from '../_kit/command.ts';
import type { Commanding } from './manifest.ts';

const vehicleSummary = command({
  usage: 'vehicles',
  summary: 'alerts for the vehicles',
  isToolOnly: true,
  tool: {
    name: 'vehicle_summary',
    description: 'Alerts for the owner’s vehicles, and which checks are unknown. It wakes no vehicle.',
    reach: 'named',
  },
  async run({ preview }: Commanding) {
    // A preview leaves no mark on what the next brief reports.
    const { finished, detail } = await preview();
    if (!finished) throw new Error(`Vehicles could not be checked: ${detail}`);
    return { json: finished.data, text: () => finished.summary };
  },
});

export default [vehicleSummary];
