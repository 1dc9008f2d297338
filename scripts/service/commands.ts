import * as z from 'zod/mini';
import { command } from '../../skills/_kit/command.ts';
import { option } from '../../skills/_kit/inputs.ts';
import { choice } from '../../state/config/fields.ts';
import type { Session } from '../runner/session.ts';
import { installService, printService, uninstallService } from './install.ts';

const input = z.object({
  kind: option(
    'kind',
    'systemd, launchd or cron (default: what this machine has)',
    choice('systemd', 'launchd', 'cron'),
  ),
});

const print = command({
  usage: 'service print',
  summary: 'show what install would write',
  example: 'service print --kind cron',
  whenConfigIsBroken: 'warn',
  input,
  async run({ home, program }: Session, { kind }) {
    const service = await printService({ kind, home, program });
    return { json: service, text: () => service.text.trimEnd() };
  },
});

export const install = command({
  usage: 'service install',
  summary: 'start Daybell now and at every login',
  changes: 'adds',
  input,
  async run({ home, program }: Session, { kind }) {
    const service = await installService({ kind, home, program });
    const lines = [`Installed for ${service.kind}, in ${service.path}.`, ...service.notes];
    return { json: service, text: () => lines.join('\n') };
  },
});

const uninstall = command({
  usage: 'service uninstall',
  summary: 'stop it, and remove the service',
  changes: 'removes',
  whenConfigIsBroken: 'warn',
  input,
  async run({ home, program }: Session, { kind }) {
    const service = await uninstallService({ kind, home, program });
    const lines = [`Daybell is not in ${service.path} any more.`, ...service.notes];
    return { json: service, text: () => lines.join('\n') };
  },
});

export const summary = 'keep Daybell running with systemd, launchd or cron';
export default [install, uninstall, print];
