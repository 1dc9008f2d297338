import type { Check } from './check.ts';

export const checkOwnSkills: Check = async () => [];
