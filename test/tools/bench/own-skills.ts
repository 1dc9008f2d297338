import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { skillTemplate } from '../../../scripts/commands/new-skill.ts';
import { folderOf, SKILL_FILE } from '../../../scripts/runner/own/folders.ts';
import { homePaths } from '../../../state/home.ts';

/**
 * Gives a home that many skills and that many commands, half daily and half by cron. All are due before
 * 08:00 at home, so after one tick later in the day, the next is idle.
 */
export function addOwnSkills(home: string, amount: number): string {
  let config = 'commands:\n';
  for (let n = 0; n < amount; n++) {
    const schedule = n % 2 ? `cron: '${n % 60} 5,6 * * mon-sat', zone: 'home'` : `at: '07:30'`;
    const name = `skill-${n}`;
    mkdirSync(folderOf(home, name), { recursive: true });
    writeFileSync(join(folderOf(home, name), SKILL_FILE), skillTemplate(name, schedule));
    config += `  - { name: command-${n}, run: [echo, hello], ${schedule} }\n`;
  }
  appendFileSync(homePaths(home).config, config);
  return home;
}
