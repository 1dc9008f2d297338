/** The daemon starts Daybell again with this and its orders as arguments, to make one pass. */
export const PASS_COMMAND = 'daemon-pass';

export interface PassOrders {
  home: string;
  json: boolean;
  /** How far --now is from the real time. */
  skew: number;
  /** The first pass also shows today's brief and what comes next. */
  greet: boolean;
  isNewHome: boolean;
}

/** A pass's first word, which shows that Node and the program are in working order. */
export const PASS_HAS_STARTED = 'pass-has-started';

/** What a pass tells the daemon, which cannot afford to read the configuration itself. */
export const CHAT_IS_WANTED = 'chat-is-wanted';
