/** The daemon starts Daybell again with this and its options as arguments, to make one pass. */
export const PASS_COMMAND = 'daemon-pass';

export interface PassOptions {
  home: string;
  json: boolean;
  /** How far --now is from the real time. */
  skew: number;
  /** The first pass also shows today's brief and what comes next. */
  greet: boolean;
  isNewHome: boolean;
}

/** A pass sends this first, to show that Node and the program are in working order. */
export const PASS_HAS_STARTED = 'pass-has-started';

/** A pass sends this because the daemon cannot afford to read the configuration itself. */
export const CHAT_IS_WANTED = 'chat-is-wanted';
