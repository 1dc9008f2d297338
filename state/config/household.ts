import { feature } from './fields.ts';

export const household = feature(() => ({}));
