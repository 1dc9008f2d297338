import { feature } from './fields.ts';

export const commands = feature(() => ({}));
