// What a check finds.

import { messageOf } from '../../rules/errors.ts';
import { ServiceError } from '../../skills/_kit/service-error.ts';
import type { Session } from '../runner/session.ts';

export interface Result {
  check: string;
  status: 'ok' | 'note' | 'failed';
  detail: string;
}

export const PASSING_REMEDY = 'Check the address and this machine’s network, or try again later.';

export async function attempt(
  { secrets }: Session,
  check: string,
  probe: () => Promise<string>,
): Promise<Result[]> {
  try {
    return [{ check, status: 'ok', detail: await probe() }];
  } catch (error) {
    const remedy = error instanceof ServiceError && error.fault === 'passing' ? ` ${PASSING_REMEDY}` : '';
    return [{ check, status: 'failed', detail: `${secrets.redact(messageOf(error))}.${remedy}` }];
  }
}
