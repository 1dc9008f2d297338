export interface SampleMail {
  from: string;
  subject: string;
  sentAt: number;
  html: string;
}

/** A made-up message in ASCII, as an .eml file holds it. */
export function eml({ from, subject, sentAt, html }: SampleMail): string {
  return [
    `From: ${from}`,
    'To: owner@example.com',
    `Subject: ${subject}`,
    `Date: ${new Date(sentAt).toUTCString()}`,
    'Content-Type: text/html; charset=utf-8',
    '',
    html,
    '',
  ].join('\r\n');
}

export function jsonLd(item: object): string {
  const json = JSON.stringify({ '@context': 'https://schema.org', ...item });
  return `<script type="application/ld+json">${json}</script>`;
}
