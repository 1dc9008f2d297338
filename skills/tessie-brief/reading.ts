import type { Tessie } from './api.ts';
import type { TessieOptions } from './options.ts';

/** What every check of one run shares. */
export interface Reading {
  tessie: Tessie;
  options: TessieOptions;
  now: number;
  /** Milliseconds until reading stops, and whatever is still undecided stays unknown. */
  timeLeft(): number;
}
