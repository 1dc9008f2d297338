import { feature } from './fields.ts';

export const chat = feature(() => ({}));
