/** It is unique enough to name a claim or a file, without the start-up cost of node:crypto. It is no secret. */
export function uniqueId(): string {
  return `${process.pid.toString(36)}-${Math.random().toString(36).slice(2, 12)}`;
}
