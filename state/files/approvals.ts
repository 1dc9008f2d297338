import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { followsByItself, STATUSES } from '../../rules/approvals.ts';
import { right, wholeFile } from '../contract.ts';
import { dateField, defineFile, instantField, union } from '../state-file.ts';

const request = () =>
  z.object({
    id: z.string(),
    action: z.literal('set-due-date'),
    target: z.object({ list: z.string(), title: z.string() }),
    /** The date to write, and the rest of the task as it was when the owner was asked. */
    scope: z.object({ due: dateField, priority: z.nullable(z.string()), created: z.nullable(z.string()) }),
    status: z.enum(STATUSES),
    requested_at: instantField,
    decided_at: z.nullable(instantField),
    /** When the request expires or, once it is approved, when the grant does. */
    expires_at: instantField,
  });

const schema = z.lazy(() =>
  z.object({
    requests: z.array(request()),
    /** How many times the owner has been asked, which makes each round's ids new. */
    rounds: z.number(),
  }),
);

export const approvals = defineFile({
  name: 'approvals.json',
  holds: 'Requests for permission, grants and denials',
  version: 1,
  schema,
  empty: { requests: [], rounds: 0 },
  restore: (saved, present) => {
    // If this home has already asked that round and no longer has the request, it was used or it lapsed.
    const isUnsettled = ({ status }: { status: string }) =>
      status !== 'pending' || present.rounds < saved.rounds;
    // A grant may have been revoked since, so the owner has to give it again.
    const withoutGrant = (request: Request): Request =>
      request.status === 'granted' ? { ...request, status: 'expired' } : request;
    const denials = saved.requests.filter(({ status }) => status === 'denied');
    return {
      requests: union(saved.requests.filter(isUnsettled).map(withoutGrant), [
        ...present.requests,
        ...denials,
      ]),
      rounds: Math.max(saved.rounds, present.rounds),
    };
  },
});
export type Approvals = z.output<typeof schema>;
export type Request = Approvals['requests'][number];

export const askApproval = right(
  approvals,
  'asks, and closes what has ended; never grants',
  (before, after) => {
    const earlier = new Map(before.requests.map((request) => [request.id, request]));
    const kept = new Set(after.requests.map(({ id }) => id));
    const isAllowed = (request: Request) => {
      const was = earlier.get(request.id);
      if (!was) return request.status === 'pending';
      return (
        followsByItself(was.status, request.status) &&
        isDeepStrictEqual({ ...request, status: was.status }, was)
      );
    };
    return (
      after.requests.every(isAllowed) &&
      before.requests.every(({ id, status }) => kept.has(id) || status === 'used' || status === 'lapsed')
    );
  },
);

export const approvalsByOwner = wholeFile(approvals);
