// Turns one message into what it says of orders: by its markup if it has any, else by its words.

import PostalMime from 'postal-mime';
import { localDate } from '../../rules/local-time.ts';
import { iso } from '../../rules/time.ts';
import { oneLine } from '../../rules/wording.ts';
import { digest } from '../_kit/digest.ts';
import { readHtml } from './html.ts';
import type { Options } from './manifest.ts';
import { type Facts, readMarkup } from './markup.ts';
import {
  arrivalIn,
  bareNumberIn,
  isStillWaiting,
  isWholeRefund,
  numbersIn,
  statusInBody,
  statusInSubject,
  totalIn,
} from './phrases.ts';
import { isListed, senderOf } from './senders.ts';
import type { Order } from './state.ts';

const MOST_ORDERS_IN_A_MAIL = 20;
const LATEST_DATE = Date.UTC(9000, 0);
const TEXT_LENGTH = 20_000;
// Further down come the shop's terms, which speak of cancellations and refunds.
const OPENING_LENGTH = 300;

const REPLY = /^(re|fwd?|aw|wg):/i;
const ABOUT_AN_ORDER =
  /\b(order|package|parcel|shipment|purchase|refund)\b|^(ordered|shipped|dispatched|delivered):|^items? cancell?ed\b/i;
// With no number, only a report counts. "Your order, delivered to your door" is a slogan.
const REPORT =
  /\byour (\S+ ){0,3}(order|package|parcel|shipment)( (of|from) .+)? (has|is|was|could\S*|\w+ed\W*$)|\b(thanks?( you)? for|about|regarding|update on|cancel|['’]ve \w+ed|we (have )?\w+ed) your (\S+ ){0,3}(order|package|parcel|shipment)\b|^\w+ed: your /i;
// Shops call an order complete when it is paid, when it is sent and when it has come.
const VAGUE = /\b(completed?|picked up)\b/i;
const MARKETING =
  /\d ?% off|[$€£]\d+ off|\b((next|first|every) (order|purchase)|free (shipping|delivery)|(delivered|shipped|ships) (for )?free|order (now|today|by)|your (cart|basket)|coupon|promo code|(review|rate) your|how (was|did))\b/i;
const NEVER_SHIPS =
  /\b(kickstarter|indiegogo|backerkit|patreon|crowdfunding|pledge|subscription|membership|renewal|pre-?order|donation|digital (order|download)|e-?book|e-?gift|e?-?tickets?)\b/i;

function readWords(subject: string, text: string, sender: string, isBulk: boolean): Facts[] {
  if (REPLY.test(subject) || !ABOUT_AN_ORDER.test(subject)) return [];
  const [inSubject] = numbersIn(subject, sender);
  const stated = statusInSubject(subject);
  if (MARKETING.test(subject) && !(inSubject && stated)) return [];
  const inText = numbersIn(text, sender);
  if (!inSubject && inText.length > 1) {
    // The news may be of only one of them, and so may a promised date.
    const isOfAll = stated === 'ordered' && !/\barriv|\bdelivery\b/i.test(text);
    return inText.map((number) => ({ number, status: isOfAll ? stated : 'unknown' }));
  }
  const number = inSubject ?? inText[0] ?? bareNumberIn(subject);
  if (!number) return !isBulk && REPORT.test(subject) ? [{ status: stated ?? 'unknown' }] : [];
  const inBody = statusInBody(text.slice(0, OPENING_LENGTH));
  const isMereThanks = inBody === 'ordered' && VAGUE.test(subject);
  return [{ number, status: stated ?? (isMereThanks ? undefined : inBody) ?? 'unknown' }];
}

const short = (text: string | undefined, most: number) =>
  [...oneLine(text?.slice(0, 400) ?? '')].slice(0, most).join('').trim() || null;

/** Each order as this one mail shows it. Throws if the message is malformed. */
export async function readMail(bytes: Uint8Array, options: Options, zone: string): Promise<Order[]> {
  const mail = await PostalMime.parse(bytes);
  const from = short(mail.from?.address, 254)?.toLowerCase();
  const sent = Date.parse(mail.date ?? '');
  if (!from || !(sent > 0 && sent < LATEST_DATE)) throw new Error('A message needs a sender and a date.');
  const recipients = [...(mail.to ?? []), ...(mail.cc ?? [])].flatMap((entry) => entry.group ?? entry);
  const isForOthers = recipients.some(({ address = '' }) => isListed(address, options.ignore_to));
  if (isForOthers || isListed(from, options.ignore_from)) return [];

  const subject = short(mail.subject, 300) ?? '';
  const page = readHtml(mail.html ?? '');
  const text = (page.text.trim() || (mail.text ?? ''))
    .replace(/\s+/g, (space) => (space.includes('\n') ? '\n' : ' '))
    .slice(0, TEXT_LENGTH);
  const sender = senderOf(from);
  const isBulk = mail.headers.some(({ key }) => key === 'list-unsubscribe' || key === 'list-id');
  // Markup that names no order still counts for a parcel, but an Order without a number is an advertisement.
  const marked = readMarkup(page).filter(({ number, status }) => number || status === 'shipped');
  const found = marked.length > 0 ? marked : readWords(subject, text, sender, isBulk);

  const [sentAt, sentOn] = [iso(sent), localDate(sent, zone)];
  const stated = statusInSubject(subject);
  const isOfOne = found.length === 1 && numbersIn(`${subject}\n${text}`, sender).length <= 1;
  return found.slice(0, MOST_ORDERS_IN_A_MAIL).map((facts) => {
    // The words fill gaps in the markup, unless they could be about another order.
    const words = isOfOne ? `${subject}\n${text}` : '';
    const number = short((facts.number ?? numbersIn(words, sender)[0])?.replace(/^#/, ''), 40)?.toUpperCase();
    // Shops repeat a parcel's markup unchanged in the mail that says it has come.
    const hasEnded = facts.status === 'shipped' && (stated === 'delivered' || stated === 'undelivered');
    const said = hasEnded ? stated : (facts.status ?? stated ?? 'ordered');
    const isPartRefund =
      said === 'refunded' &&
      marked.length === 0 &&
      !isWholeRefund(`${subject}\n${text.slice(0, OPENING_LENGTH)}`);
    const status = isPartRefund ? 'unknown' : said;
    // Any mail may thank the owner for ordering, so that alone does not tell what this one is for.
    const isUnclear = (said === 'unknown' || (said === 'ordered' && !stated)) && !isStillWaiting(subject);
    const expectedOn = facts.expectedOn ?? arrivalIn(words, sentOn);
    const description = facts.description ?? /["“]([^"”]+)["”]/.exec(subject)?.[1];
    return {
      id: digest(sender, number ?? mail.messageId ?? `${sentAt} ${subject}`).slice(0, 8),
      sender,
      merchant: short(facts.merchant ?? mail.from?.name, 40) ?? sender,
      number: number ?? null,
      description: short(description, 60),
      total: short(facts.total ?? (isPartRefund ? undefined : totalIn(words)), 24),
      status,
      status_at: sentAt,
      ordered_on: facts.orderedOn ?? (status === 'ordered' ? sentOn : null),
      expected: expectedOn ? { on: expectedOn, said_at: sentAt } : null,
      last_mail_at: sentAt,
      unclear_at: isUnclear ? sentAt : undefined,
      part_refund_at: isPartRefund ? sentAt : undefined,
      never_ships:
        isListed(from, options.never_ship) || NEVER_SHIPS.test(`${from} ${subject} ${description}`),
      raised: [],
      acknowledged: null,
      snoozed_until: null,
    };
  });
}
