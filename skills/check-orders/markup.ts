// What schema.org Order and ParcelDelivery markup says. Senders follow it loosely, so every field is optional.
import * as z from 'zod/mini';
import { dateIn } from '../../rules/typed-dates.ts';
import type { Page } from './html.ts';
import type { Status } from './state.ts';

/** What one mail says of one order. What it does not say is absent. */
export interface Facts {
  number?: string;
  merchant?: string;
  description?: string;
  total?: string;
  status?: Status;
  orderedOn?: string;
  expectedOn?: string;
}

const STATUS_OF = new Map<string, Status>([
  ['OrderProcessing', 'ordered'],
  ['OrderPaymentDue', 'ordered'],
  ['OrderInTransit', 'shipped'],
  ['OrderPickupAvailable', 'delivered'],
  ['OrderDelivered', 'delivered'],
  ['OrderCancelled', 'cancelled'],
  ['OrderReturned', 'refunded'],
  ['OrderProblem', 'unknown'],
]);

const scalar = z.union([z.string(), z.number()]);
const isNode = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && !!value;
const first = (value: unknown) => (Array.isArray(value) ? value[0] : value);

/** Follows a path, taking the first wherever there is a list. */
function at(node: unknown, path: string): unknown {
  return path.split('.').reduce((value, key) => (isNode(value) ? first(value[key]) : undefined), node);
}

/** The text at the first of these paths that has any. */
function textAt(node: unknown, ...paths: string[]): string | undefined {
  return paths.map((path) => String(scalar.safeParse(at(node, path)).data ?? '').trim()).find(Boolean);
}

const dateAt = (node: unknown, ...paths: string[]) => dateIn(textAt(node, ...paths)?.slice(0, 10) ?? '');

/** "https://schema.org/Order" is "Order". */
const term = (name: unknown) => (typeof name === 'string' ? (name.split(/[/:]/).at(-1) ?? '') : '');
const isA = (type: string, node: Record<string, unknown>) => [node['@type']].flat().map(term).includes(type);

function factsOf(order: unknown, parcel: unknown, assumed?: Status): Facts {
  const price = textAt(order, 'price', 'totalPaymentDue.price', 'priceSpecification.price');
  const currency = textAt(order, 'priceCurrency', 'totalPaymentDue.priceCurrency');
  const stated = STATUS_OF.get(term(textAt(order, 'orderStatus', 'orderStatus.@id', 'orderStatus.name')));
  return {
    number: textAt(order, 'orderNumber'),
    merchant: textAt(order, 'merchant.name', 'seller.name', 'merchant', 'seller'),
    description:
      textAt(order, 'acceptedOffer.itemOffered.name', 'orderedItem.name', 'orderedItem.orderedItem.name') ??
      textAt(parcel, 'itemShipped.name'),
    total: price && [price, currency].join(' '),
    status: stated === 'ordered' ? (assumed ?? stated) : (stated ?? assumed),
    orderedOn: dateAt(order, 'orderDate'),
    expectedOn: dateAt(parcel, 'expectedArrivalUntil', 'expectedArrivalFrom'),
  };
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    // The mail's words may still tell.
    return undefined;
  }
}

export function readMarkup({ jsonLd, microdata }: Page): Facts[] {
  const nodes = [...jsonLd.flatMap(parseJson), ...microdata]
    .filter(isNode)
    .flatMap((node) => node['@graph'] ?? node)
    .filter(isNode);
  const byId = new Map(nodes.map((node) => [textAt(node, '@id'), node]));
  const resolve = (node: unknown) => byId.get(textAt(node, '@id') ?? '') ?? node;

  const orders = nodes.filter((node) => isA('Order', node));
  // An order's own delivery is a plan. Only one that stands by itself has been sent.
  const planned = new Set(orders.map((order) => resolve(at(order, 'orderDelivery'))));
  const parcels = nodes.filter((node) => isA('ParcelDelivery', node) && !planned.has(node));
  const sent = new Set(parcels.map((parcel) => resolve(at(parcel, 'partOfOrder'))));
  return [
    ...orders
      .filter((order) => !sent.has(order))
      .map((order) => factsOf(order, resolve(at(order, 'orderDelivery')))),
    ...parcels.map((parcel) => factsOf(resolve(at(parcel, 'partOfOrder')), parcel, 'shipped')),
  ];
}
