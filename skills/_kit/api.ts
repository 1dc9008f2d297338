// The functions that the owner's skills share with the built-in ones.
export { codeOf, messageOf, UsageError } from '../../rules/errors.ts';
export { formatDate, localDate, localTime } from '../../rules/local-time.ts';
export type { Schedule } from '../../rules/schedule.ts';
export { addDays, DAY, daysBetween, HOUR, iso, MINUTE, SECOND } from '../../rules/time.ts';
export { parseMoment } from '../../rules/typed-dates.ts';
export { count, oneLine } from '../../rules/wording.ts';
export { readActivity } from '../../state/activity.ts';
export { feature, text } from '../../state/config/fields.ts';
export { onlyFields, type Right, right, type State, wholeFile } from '../../state/contract.ts';
export { addPending, type PendingItem } from '../../state/files/brief-pending.ts';
export { resolveSource } from '../../state/home.ts';
export { decode, LINE_BREAK, MIB, readBytes } from '../../state/read-file.ts';
export { dateField, defineFile, instantField, type StateFile, type ValueOf } from '../../state/state-file.ts';
export { type Answer, command } from './command.ts';
export { itemId, queueForBrief } from './for-brief.ts';
export { described, flag, option } from './inputs.ts';
export { defineSkill, type Manifest } from './manifest.ts';
export type { Context, Finished, Outgoing, SkillResult, Waiting } from './skill.ts';
