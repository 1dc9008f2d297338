// The fields of GitHub's answers that a watch needs. Words that GitHub may add to are plain strings.
import * as z from 'zod/mini';

const text = z.nullish(z.string());
const id = z.nullish(z.number());
const holderOfId = z.nullish(z.object({ id }));

export const pull = z.object({
  title: text,
  state: z.enum(['open', 'closed']),
  merged: z.nullish(z.boolean()),
  /** Null while GitHub works it out. */
  mergeable: z.nullish(z.boolean()),
  head: z.object({ sha: z.string().check(z.regex(/^\w{1,64}$/)) }),
  base: z.object({ ref: z.string() }),
});
export type Pull = z.output<typeof pull>;

const checkRun = z.object({
  id,
  name: z.string(),
  status: z.string(),
  conclusion: text,
  app: holderOfId,
  check_suite: holderOfId,
  html_url: text,
  started_at: text,
  completed_at: text,
});
export type CheckRun = z.output<typeof checkRun>;
export const checkRuns = z.object({ check_runs: z.array(checkRun) });

const checkSuite = z.object({
  status: text,
  conclusion: text,
  app: z.nullish(z.object({ id, slug: text })),
  latest_check_runs_count: id,
});
export type CheckSuite = z.output<typeof checkSuite>;
export const checkSuites = z.object({ check_suites: z.array(checkSuite) });

const status = z.object({ context: z.string(), state: z.string(), target_url: text, avatar_url: text });
export type Status = z.output<typeof status>;
/** Its own `state` is left out: with no statuses, that is "pending" for ever. */
export const combinedStatus = z.object({ statuses: z.array(status) });

export const branch = z.object({
  protected: z.nullish(z.boolean()),
  protection: z.nullish(
    z.object({
      required_status_checks: z.nullish(
        z.object({
          enforcement_level: text,
          contexts: z.nullish(z.array(z.string())),
          checks: z.nullish(z.array(z.object({ context: z.string(), app_id: id }))),
        }),
      ),
    }),
  ),
});
export type Branch = z.output<typeof branch>;

const rule = z.object({
  type: z.string(),
  parameters: z.nullish(
    z.object({
      required_status_checks: z.nullish(z.array(z.object({ context: z.string(), integration_id: id }))),
    }),
  ),
});
export type Rule = z.output<typeof rule>;
export const rules = z.array(rule);
