// Commands as functions of a session, for a world's `do` and `ask`.

import { fixedWords } from '../../rules/wording.ts';
import { commandsFor } from '../../scripts/cli/commands.ts';
import { findCommand } from '../../scripts/commands/catalogue.ts';
import { readTimeline } from '../../scripts/dashboard/timeline/timeline.ts';
import { THE_OWNER } from '../../skills/_kit/command.ts';

export const commandNamed = (words) => async (session, input, audience) => {
  const typable = (await commandsFor(words.split(' ')[0])).find(({ usage }) => fixedWords(usage) === words);
  return (typable ?? (await findCommand(words))).run(session, input, audience);
};

export const run = commandNamed('run');
export const status = commandNamed('status');
export const doctor = commandNamed('doctor');
export const why = commandNamed('why');
export const simulate = commandNamed('simulate');
export const listSkills = commandNamed('skill list');
export const inbox = commandNamed('inbox');
export const activity = commandNamed('activity');
export const brief = commandNamed('brief');
export const note = commandNamed('note');
export const dismiss = commandNamed('dismiss');
export const listOutbox = commandNamed('outbox list');
export const retryOutbox = commandNamed('outbox retry');
export const clearOutbox = commandNamed('outbox clear');
export const addTask = commandNamed('task add');
export const completeTask = commandNamed('task done');
export const listTasks = commandNamed('task list');
export const locate = commandNamed('tz locate');
export const approve = commandNamed('approvals approve');
export const deny = commandNamed('approvals deny');
export const revoke = commandNamed('approvals revoke');
export const askAgain = commandNamed('approvals ask');
export const listApprovals = commandNamed('approvals list');
export const addMemory = commandNamed('memory add');
export const confirmMemory = commandNamed('memory confirm');
export const correctMemory = commandNamed('memory correct');
export const forgetMemory = commandNamed('memory forget');
export const listMemory = commandNamed('memory list');
export const proposeMemory = commandNamed('memory propose');
export const addReminder = commandNamed('remind');
export const cancelReminder = commandNamed('reminders cancel');
export const listReminders = commandNamed('reminders list');
export const addWatch = commandNamed('watch add');
export const listWatches = commandNamed('watch list');
export const showWatch = commandNamed('watch show');
export const pauseWatch = commandNamed('watch pause');
export const resumeWatch = commandNamed('watch resume');
export const cancelWatch = commandNamed('watch cancel');
export const listCalls = commandNamed('cfp list');
export const approveCalls = commandNamed('cfp approve');
export const dismissCalls = commandNamed('cfp dismiss');
export const markCallsSent = commandNamed('cfp sent');
export const listTrips = commandNamed('trips list');
export const resolveTrip = commandNamed('trips resolve');
export const snoozeTrip = commandNamed('trips snooze');
export const acknowledgeOrder = commandNamed('orders ack');
export const listOrders = commandNamed('orders list');
export const snoozeOrder = commandNamed('orders snooze');
export const addToWatchlist = commandNamed('watchlist add');
export const listWatchlist = commandNamed('watchlist list');
export const removeFromWatchlist = commandNamed('watchlist remove');
export const showPet = commandNamed('pet show');
export const forgetTier = commandNamed('tiers forget');
export const setTier = commandNamed('tiers set');
export const summariseTiers = commandNamed('tiers show');

export const pinZone = (session, input) => commandNamed(input?.zone ? 'tz set' : 'tz auto')(session, input);
export const exportActivity = (session, input) =>
  activity(session, input, { ...THE_OWNER, terminal: { json: true } });
export const timeline = async (session) => ({ json: await readTimeline(session) });
