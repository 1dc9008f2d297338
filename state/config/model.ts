import { feature } from './fields.ts';

export const model = feature(() => ({}));
