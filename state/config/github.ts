import { feature } from './fields.ts';

export const github = feature(() => ({}));
