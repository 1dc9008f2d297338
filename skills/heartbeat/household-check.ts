import type { Check } from './check.ts';

export const checkHousehold: Check = async () => [];
