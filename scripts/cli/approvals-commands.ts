import type { CommandSpec } from './command-spec.ts';

const operations = () => import('../operations/approvals.ts');

export const APPROVALS_COMMANDS: CommandSpec[] = [
  {
    usage: 'approvals list',
    isDefault: true,
    summary: 'list requests, unused grants, and tasks blocked by an expired request',
    example: 'approvals list --all',
    options: [['--all', 'used, denied, revoked and lapsed ones too']],
    mode: 'preview',
    whenConfigIsBroken: 'warn',
    load: async () => (await operations()).listApprovals,
  },
  {
    usage: 'approvals approve <id>',
    summary: 'grant one request, and carry it out',
    example: 'approvals approve 5be02d41',
    options: [['--later', 'leave it to the next housekeeping run, and revocable until then']],
    mode: 'write',
    load: async () => (await operations()).approve,
  },
  {
    usage: 'approvals deny <id>',
    summary: 'refuse a request; it is never asked again',
    example: 'approvals deny 5be02d41',
    mode: 'write',
    whenConfigIsBroken: 'warn',
    load: async () => (await operations()).deny,
  },
  {
    usage: 'approvals revoke <id>',
    summary: 'take back a grant that has not been used',
    example: 'approvals revoke 5be02d41',
    mode: 'write',
    whenConfigIsBroken: 'warn',
    load: async () => (await operations()).revoke,
  },
  {
    usage: 'approvals ask <id>',
    summary: 'open an expired or revoked request again',
    example: 'approvals ask 5be02d41',
    mode: 'write',
    load: async () => (await operations()).askAgain,
  },
];
