import type { CommandSpec } from './command-spec.ts';

export const SKILL_COMMANDS: CommandSpec[] = [
  {
    usage: 'skill list',
    isDefault: true,
    summary: 'list the built-in skills, your own and your commands, and what is wrong with any',
    example: 'skill list',
    mode: 'preview',
    whenConfigIsBroken: 'warn',
    load: async () => (await import('../operations/skills.ts')).listSkills,
  },
  {
    usage: 'skill new <name>',
    summary: 'write a small working skill into your home, for you to change',
    example: 'skill new water-plants --cron "0 18 * * sun"',
    options: [
      ['--at <time>', 'run it daily at this time (default: 07:30)'],
      ['--cron <expression>', 'run it by a five-field cron expression instead'],
      ['--zone <zone>', 'current (the default), home, or a zone such as Europe/Berlin'],
    ],
    mode: 'write',
    load: async () => (await import('../operations/new-skill.ts')).newSkill,
  },
];
