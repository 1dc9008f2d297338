// Which checks a branch requires: the union of its protection and its rulesets.
import type { Branch, Rule } from './replies.ts';

interface Requirement {
  name: string;
  /** The only app that may report it. */
  app?: number;
}

export interface Requirements {
  named: Requirement[];
  /** A ruleset requires whole workflows, whose checks it does not name. */
  hasUnnamed: boolean;
  /** What could not be read, and so may require more. */
  unread: string[];
}

// GitHub writes "any app" as null or -1.
const requirement = (name: string, app?: number | null): Requirement => ({
  name,
  app: app && app > 0 ? app : undefined,
});

function ofProtection({ protection }: Branch): Requirement[] {
  const { enforcement_level, contexts, checks } = protection?.required_status_checks ?? {};
  if (enforcement_level === 'off') return [];
  return [
    ...(contexts ?? []).map((name) => requirement(name)),
    ...(checks ?? []).map(({ context, app_id }) => requirement(context, app_id)),
  ];
}

/** Either is undefined if GitHub would not show it. */
export function requirementsOf(branch: Branch | undefined, rules: Rule[] | undefined): Requirements {
  const all = [
    ...(branch ? ofProtection(branch) : []),
    ...(rules ?? [])
      .flatMap(({ parameters }) => parameters?.required_status_checks ?? [])
      .map(({ context, integration_id }) => requirement(context, integration_id)),
  ];
  const pinned = new Set(all.flatMap(({ name, app }) => (app ? name : [])));
  const strictest = all.filter(({ name, app }) => app || !pinned.has(name));
  return {
    named: [...new Map(strictest.map((one) => [`${one.app} ${one.name}`, one])).values()],
    hasUnnamed: !!rules?.some(({ type }) => type === 'workflows'),
    unread: [
      ...(!branch || (branch.protected && !branch.protection) ? ['branch protection'] : []),
      ...(rules ? [] : ['rulesets']),
    ],
  };
}
