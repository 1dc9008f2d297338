// What each part of the soak is given, and what it hands back.

export interface Order {
  seed: number;
  short: boolean;
  /** The built program. */
  program: string;
  /** The preload that signals a process at a chosen step. */
  trap: string;
  /** An empty folder for this part's homes. */
  folder: string;
  /** The part has a mount namespace of its own. */
  mayMount: boolean;
}

export interface Figure {
  name: string;
  value: number;
  target?: string;
  /** Why it misses its target. Empty when it meets it. */
  misses: string[];
}

export function counted(name: string, value: number): Figure {
  return { name, value, misses: [] };
}

/** A run that met too few faults has shown nothing. */
export function atLeast(name: string, value: number, least: number): Figure {
  return { name, value, target: `≥ ${least}`, misses: value < least ? [`only ${value}`] : [] };
}

export function none(name: string, found: readonly string[]): Figure {
  return { name, value: found.length, target: '0', misses: [...found] };
}
