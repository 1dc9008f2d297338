import type { Check } from './check.ts';

export const checkReplies: Check = async () => [];
