import { chmodSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../rules/errors.ts';
import { homePaths, PRIVATE_FILE, PRIVATE_FOLDER } from './home.ts';
import { listFolder } from './read-file.ts';

export const STARTER_CONFIG = `# Daybell's settings. Every key is optional: remove the "# " before the ones you want.
# A running Daybell picks up changes by itself. \`daybell init\` adds a calendar and your phone.

# home_zone: America/Chicago   # default: this machine's zone at first start
# quiet_hours: "22:00-07:00"   # alerts wait until the morning
# emails: [me@example.com]     # to leave out the invitations you declined

# schedule:
#   morning-brief: "08:00"
#   nightly-housekeeping: "23:00"

# calendars:
#   - folder: calendars
#   - { name: Work, url: "https://example.com/work.ics" }

# tasks:
#   - file: todo.txt
#   - file: ~/notes/tasks.md

# weather: { latitude: 41.88, longitude: -87.63, units: fahrenheit }

# travel:
#   stays:
#     - { zone: Europe/Berlin, from: "2027-01-10 09:00", to: "2027-01-15 18:00" }
`;

const OWN_NAMES =
  /^(config\.yaml|secrets\.(env|seen)|household-tiers\.json|calendars|memory|backup|logs|cache|.*\.(txt|md|ics))$/;

function createFile(path: string, text: string): void {
  try {
    writeFileSync(path, text, { flag: 'wx', mode: PRIVATE_FILE });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

/** Adds what a new home lacks, and says whether it was new. */
export function createHome(home: string): boolean {
  const paths = homePaths(home);
  if (existsSync(paths.state)) return false;
  try {
    // A folder that holds other things, such as /tmp, is not Daybell's to close.
    const isOurs = listFolder(home).every((name) => OWN_NAMES.test(name));
    mkdirSync(home, PRIVATE_FOLDER);
    if (isOurs) chmodSync(home, PRIVATE_FOLDER.mode);
    for (const folder of [paths.calendars, join(paths.memory, 'daily'), paths.logs])
      mkdirSync(folder, PRIVATE_FOLDER);
    createFile(paths.config, STARTER_CONFIG);
    createFile(paths.todo, '');
    mkdirSync(paths.state, PRIVATE_FOLDER);
    return true;
  } catch (error) {
    throw new Error(`The home ${home} cannot be created (${codeOf(error)}). Choose another with --home.`, {
      cause: error,
    });
  }
}
