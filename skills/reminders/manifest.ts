import { MINUTE } from '../../rules/time.ts';
import { defineSkill } from '../_kit/skill.ts';

export const remindersSkill = defineSkill({
  name: 'reminders',
  runsOnItsOwn: true,
  timeLimit: MINUTE,
  reads: [],
  writes: [],
});
