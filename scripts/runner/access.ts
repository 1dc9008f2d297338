// The parties to the state contract that are not skills.

import { wholeFile } from '../../state/contract.ts';
import { approvals } from '../../state/files/approvals.ts';
import { configState } from '../../state/files/config-state.ts';
import { dismissals } from '../../state/files/dismissals.ts';
import { health } from '../../state/files/health.ts';
import { inbox } from '../../state/files/inbox.ts';
import { addMessages, outbox } from '../../state/files/outbox.ts';
import { ownSkills } from '../../state/files/own-skills.ts';
import { removals } from '../../state/files/removals.ts';
import { runs } from '../../state/files/runs.ts';
import { sessionState } from '../../state/files/session-state.ts';
import { taskTz } from '../../state/files/task-tz.ts';

export const RUNNER = {
  actor: 'runner',
  reads: [taskTz],
  writes: [wholeFile(runs), wholeFile(configState), wholeFile(ownSkills), addMessages],
} as const;

/** What Daybell's own commands read. Each skill declares what its commands may change. */
export const OWNER = {
  actor: 'owner',
  reads: [runs, inbox, health, outbox, dismissals, approvals],
  writes: [wholeFile(removals)],
} as const;

export const CHAT = { actor: 'chat', reads: [], writes: [wholeFile(sessionState)] } as const;
