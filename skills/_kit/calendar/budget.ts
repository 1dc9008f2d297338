// Bounds the work that repeat rules can demand. A step is one candidate day or time looked at.

const STEPS_FOR_ONE_EVENT = 200_000;
const STEPS_FOR_ONE_CALENDAR = 3_000_000;

/** This refuses the whole calendar, while a plain Error skips only one event. */
export class CalendarLimitError extends Error {}

export type Spend = (steps: number) => void;

/** Each call of the result opens one event's share. */
export function calendarBudget(): () => Spend {
  let total = 0;
  return () => {
    let own = 0;
    return (steps) => {
      own += steps;
      total += steps;
      if (total > STEPS_FOR_ONE_CALENDAR) {
        throw new CalendarLimitError(
          `its repeat rules need more than the limit of ${STEPS_FOR_ONE_CALENDAR} steps. Split the calendar`,
        );
      }
      if (own > STEPS_FOR_ONE_EVENT) {
        throw new Error(`its repeat rule needs more than the limit of ${STEPS_FOR_ONE_EVENT} steps`);
      }
    };
  };
}
