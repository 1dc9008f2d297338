import * as z from 'zod/mini';
import { formatMoment } from '../../rules/local-time.ts';
import { command } from '../../skills/_kit/command.ts';
import { option } from '../../skills/_kit/inputs.ts';
import { wholeNumber } from '../../state/config/fields.ts';
import { inboxMonths } from '../../state/files/inbox.ts';
import type { Message } from '../../state/files/outbox.ts';
import type { Session } from '../runner/session.ts';

export const inbox = command({
  usage: 'inbox',
  summary: 'show every message, oldest first',
  example: 'inbox --last 3',
  whenConfigIsBroken: 'warn',
  input: z.object({ last: option('n', 'only the newest n', wholeNumber(1, 10_000_000)) }),
  async run(session: Session, { last = Infinity }) {
    let messages: Message[] = [];
    for (const month of inboxMonths(session.home).reverse()) {
      if (messages.length >= last) break;
      const stored = (await session.asOwner.read(month)).messages;
      messages = stored
        .toSorted((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at))
        .concat(messages);
    }
    messages = messages.slice(Math.max(0, messages.length - last));

    const zone = await session.zone(session.clock());
    const show = ({ created_at, skill, text }: Message) =>
      `── ${formatMoment(Date.parse(created_at), zone)} · ${skill}\n${text}`;
    return { json: messages, text: () => messages.map(show).join('\n\n') || 'The inbox is empty.' };
  },
});

export default [inbox];
