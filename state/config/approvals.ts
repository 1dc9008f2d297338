import { feature } from './fields.ts';

export const approvals = feature(() => ({}));
