// Times each MCP tool through the real server and the SDK's own client.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { iso } from '../../../rules/time.ts';
import { TIERS_FILE } from '../../../state/household/document.ts';
import { env, median } from './measure.ts';

const SESSION = 'mcp-bench';

/** In order, so that what one call adds is there for the next. Without `yes`, add_watch asks GitHub nothing. */
function callsOf(round: number, watch: string | undefined): [tool: string, input?: object][] {
  const words = `benchmark round ${round} over`;
  const onWatch = ['show_watch', 'pause_watch', 'resume_watch', 'cancel_watch'];
  return [
    ['add_task', { text: words }],
    ['complete_task', { task: words }],
    ['add_reminder', { text: `tomorrow 9am ${words}` }],
    ['cancel_reminder', { id: words }],
    ['propose_memory', { text: words }],
    ['add_watch', { target: 'https://github.com/octo/bench/pull/1' }],
    ...(watch ? onWatch.map((tool): [string, object] => [tool, { id: watch }]) : []),
  ];
}

/**
 * Median milliseconds by tool, and for `start-up` and `tools/list`. It changes the home, and replaces
 * its tiers. Tools that act on one watch are timed if the home has an active watch for each round and one more.
 */
export async function timeTools(
  program: string,
  home: string,
  now: number,
  rounds = 5,
): Promise<Record<string, number>> {
  writeFileSync(
    join(home, TIERS_FILE),
    JSON.stringify({ sessions: { [SESSION]: 'owner' }, tiers: { owner: ['*'] } }),
  );
  const times = new Map<string, number[]>();
  const timed = async <Result>(name: string, work: () => Promise<Result>) => {
    const started = performance.now();
    const result = await work();
    times.set(name, [...(times.get(name) ?? []), performance.now() - started]);
    return result;
  };

  const client = new Client({ name: 'bench', version: '1' });
  const args = [program, 'mcp', '--session', SESSION, '--home', home, '--now', iso(now)];
  const transport = new StdioClientTransport({
    command: process.execPath,
    args,
    env: env as Record<string, string>,
  });
  await timed('start-up', () => client.connect(transport));
  try {
    const { structuredContent } = await client.callTool({ name: 'list_watches' });
    const { items } = structuredContent as { items: { id: string; status: string }[] };
    const active = items.filter(({ status }) => status === 'active');
    for (let round = 0; round <= rounds; round++) {
      const { tools } = await timed('tools/list', () => client.listTools());
      const plain = tools.filter(({ inputSchema }) => !inputSchema.required?.length);
      const calls = callsOf(round, active.length > rounds ? active[round]?.id : undefined);
      for (const [name, input] of [...plain.map(({ name }): [string, object?] => [name]), ...calls]) {
        const { isError, content } = await timed(name, () =>
          client.callTool({ name, arguments: { ...input } }),
        );
        if (isError) throw new Error(`${name} failed: ${JSON.stringify(content)}`);
      }
    }
  } finally {
    await client.close();
  }
  // The first round loads the code.
  return Object.fromEntries([...times].map(([name, all]) => [name, median(all.slice(-rounds))]));
}
