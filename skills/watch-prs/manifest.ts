import { MINUTE } from '../../rules/time.ts';
import { defineSkill } from '../_kit/skill.ts';

export const watchPrs = defineSkill({
  name: 'watch-prs',
  runsOnItsOwn: true,
  timeLimit: MINUTE,
  reads: [],
  writes: [],
});
