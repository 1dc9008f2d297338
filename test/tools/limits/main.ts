// Tries each stated limit of size, count and nesting, at the limit and one past it, through the built
// program. An argument keeps only the limits whose name matches it.
import { CALENDAR_LIMITS } from './calendars.ts';
import { FILE_LIMITS } from './files.ts';
import { attempt, CPU_SECONDS, HEAP_MIB, RESIDENT_MIB } from './limit.ts';
import { SERVICE_LIMITS } from './services.ts';
import { SKILL_LIMITS } from './skills.ts';

const wanted = new RegExp(process.argv[2] ?? '', 'i');
const limits = [...FILE_LIMITS, ...CALENDAR_LIMITS, ...SKILL_LIMITS, ...SERVICE_LIMITS].filter(({ name }) =>
  wanted.test(name),
);

console.log(
  `Caps: ${HEAP_MIB} MiB of heap, ${RESIDENT_MIB} MiB resident, and ${CPU_SECONDS.under} s of CPU, or ${CPU_SECONDS.over} s to refuse.\n`,
);
console.log('| Limit | Most | At it | One past it | Verdict |\n|---|---|---|---|---|');
let missed = 0;
for (const limit of limits) {
  const results = [await attempt(limit, 'under'), await attempt(limit, 'over')];
  const costs = results.map(({ seconds, mib }) => `${seconds.toFixed(1)} s, ${mib.toFixed(0)} MiB`);
  const misses = results.flatMap(({ miss }) => miss || []);
  missed += Number(misses.length > 0);
  const cells = [limit.name, limit.most.toLocaleString('en-US'), ...costs, misses.join(' ') || 'holds'];
  console.log(`| ${cells.join(' | ')} |`);
}
console.log(`\n${limits.length - missed} of ${limits.length} limits hold.`);
process.exitCode = Number(missed > 0 || limits.length === 0);
