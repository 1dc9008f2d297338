// A home with a tiers document, and its gate. The clock is set by hand.
import { existsSync } from 'node:fs';
import { Gate } from '../../scripts/gate/gate.ts';
import { SKILLS } from '../../scripts/runner/built-in.ts';
import { hostJob } from '../../scripts/runner/host.ts';
import { answerWith, serve } from './calendars.ts';
import { makeWorld } from './world.ts';

export const TIERS = 'household-tiers.json';
export const AUDIT = 'household-tiers-audit.jsonl';
export const [OWNER, KID, STRANGER, GROUP] = [100001, 200002, 999, -500].map((id) => `telegram-${id}`);

/** The configuration that makes OWNER's chat the one that Daybell delivers to. */
export async function ownersChat(t) {
  const { url } = await serve(t, answerWith(500));
  return `channels: { telegram: { chat_id: 100001, base_url: "${url}" } }\n`;
}

export const SAMPLE = `{"sessions": {"telegram-100001": "owner", "telegram-200002": "kid", "mcp-*": "guest"},
 "default": "guest",
 "tiers": {"owner": ["*"], "kid": ["get_agenda"], "guest": []},
 "hours": {"kid": {"allow": "08:00-21:00"}},
 "audit": {"enabled": true, "retention_days": 30}}
`;

export function withGate(world, at = '2027-01-12T14:00Z') {
  let now = Date.parse(at);
  const reported = [];
  const gate = new Gate({
    home: world.path,
    clock: () => now,
    startHost: () => ({ run: (job) => hostJob(SKILLS, structuredClone(job)), dismiss() {} }),
    report: (fault) => reported.push(fault),
  });
  const callerOf = (who) => (typeof who === 'string' ? { surface: 'chat', sender: who } : who);
  const call = (who, tool, input) => gate.call(callerOf(who), tool, input);
  return {
    ...world,
    gate,
    reported,
    call,
    setClock: (to) => (now = new Date(to).getTime()),
    /** The refusal's code, or else the outcome. */
    verdict: (...asked) => call(...asked).then(({ code, outcome }) => code ?? outcome),
    tools: async (who) => (await gate.tools(callerOf(who))).map(({ name }) => name),
    /** Makes the kid's tier list these tools. */
    allow: (...tools) => world.write(TIERS, SAMPLE.replace('["get_agenda"]', JSON.stringify(tools))),
    audit: () =>
      (existsSync(world.file(AUDIT)) ? world.read(AUDIT).split('\n') : [])
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}

export function makeHousehold(t, document = SAMPLE, options = {}) {
  const world = makeWorld(t, options);
  if (document !== null)
    world.write(TIERS, typeof document === 'string' ? document : JSON.stringify(document));
  return withGate(world);
}
