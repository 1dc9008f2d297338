import { MIMEType } from 'node:util';
import { decodeBuffer } from 'encoding-sniffer';
import type { Reply } from './http.ts';

// Node has this method, which @types/node does not list.
declare module 'node:util' {
  namespace MIMEType {
    function parse(input: string): MIMEType | null;
  }
}

/** An answer's text, in the encoding that its byte-order mark, Content-Type or XML declaration names. */
export function textOf({ body, headers }: Pick<Reply, 'body' | 'headers'>): string {
  return decodeBuffer(body, {
    transportLayerEncodingLabel:
      MIMEType.parse(headers.get('content-type') ?? '')?.params.get('charset') ?? undefined,
    defaultEncoding: 'utf-8',
    // Enough for an XML declaration, and too few to reach a <meta charset> that a feed's item quotes.
    maxBytes: 100,
  });
}
