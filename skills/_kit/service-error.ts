import type { Secrets } from '../../state/secrets.ts';

/**
 * `passing`: worth another try. `refused`: trying again will not help.
 * `access`: refused until the owner mends a token, password or grant.
 */
export type Fault = 'passing' | 'refused' | 'access';

/** Why an outside service failed, as a clause with its remedy, in words that hold no secret. */
export class ServiceError extends Error {
  readonly fault: Fault;
  /** How long the service asked to be left alone, in milliseconds. */
  readonly retryAfter?: number;

  constructor(message: string, fault: Fault, retryAfter?: number) {
    super(message);
    this.fault = fault;
    this.retryAfter = retryAfter;
  }
}

export function faultOf(error: unknown): Fault {
  return error instanceof ServiceError ? error.fault : 'refused';
}

export function waitAskedBy(error: unknown): number | undefined {
  return error instanceof ServiceError ? error.retryAfter : undefined;
}

export function requireSecret(secrets: Secrets, name: string): string {
  const value = secrets.get(name);
  if (!value) throw new ServiceError(`${name} is not set. Run \`daybell secret set ${name}\``, 'access');
  return value;
}
