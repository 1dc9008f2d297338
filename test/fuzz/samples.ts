import { calendar, event } from '../support/calendars.ts';

export const DATES = [
  '2027-01-15',
  'Fri, 15 Jan 2027',
  'January 15th, 2027',
  '15.01.2027',
  '1/15/2027',
  '2027年1月15日',
];
export const MOMENTS = [
  '2027-01-15T09:30:15.5+05:30',
  '15 Jan 2027, 8:30 PM',
  '2027-03-14 02:30',
  'tomorrow',
];
export const TITLES = [
  'Pay rent by Friday',
  'Book it on Tue 12 Jan',
  'Renew in 2 weeks',
  'File 2027-02-01 +tax',
];
export const SENTENCES = [
  'tomorrow 9am call the dentist',
  'remind me in 20 minutes to take the "3pm" tea',
  'pay rent on 15 Jan 2027 at 17:30 UTC',
  'friday evening bins out',
];
export const CRONS = ['30 7 * * mon-fri', '*/15 0-6/2 1,15 jan-jun *', '0 0 29 2 */7', '@weekly'];
export const ADDRESSES = ['https://github.com/octo/repo.js/pull/7/files', '<octo/repo#12>.'];
export const COMMANDS = [
  '/task buy milk --due “15 Jan 2027” --priority a',
  '/memory correct 3fa91c07 an aisle seat',
  '/watch octo/repo#7 —until=friday --yes',
  '/snooze a1b2 3d',
];

export const TODO = `(A) 2027-01-02 Call Zoë +health due:2027-01-15
Buy milk @shop\r
x 2027-01-03 2027-01-01 Pay rent

Amount due: 40 for the club
`;

export const CHECKLIST = `# Tasks
- [ ] Call Zoë ⏫ 📅 2027-01-15
  * [x] Pay rent ✅ 2027-01-03\r
\`\`\`
- [ ] an example
\`\`\`
1. [ ] (b) Buy milk ➕ 2027-01-01 ^milk`;

export const SECRETS = `# Tokens
DAYBELL_TELEGRAM_TOKEN=123456:abc # the bot
export DAYBELL_IMAP_PASSWORD="pä ss#word"
daybell-work: 'https://example.com/a.ics?x=1'
`;

export const CONFIG = `home_zone: America/Chicago
schedule: { morning-brief: "07:30" }
quiet_hours: 10pm - 7am # asleep
travel:
  stays:
    - { zone: Europe/Berlin, from: 2027-01-10, to: "2027-01-15T18:00Z", latitude: 52.5, longitude: 13.4 }
approvals: { mode: locked }
chat:
commands:
  - { name: hello, run: [echo, hello], cron: 30 7 * * mon, time_limit: 30s }
`;

export const PRIVATE_CONFIG = `calendars:
  - https://example.com/s3cr3t.ics
  - { name: Work, url: "webcal://example.com/a.ics?key=s3cr3t" }
ping_url: 'https://example.com/ping/s3cr3t'
channels:
  ntfy: { topic: s3cr3t-topic, base_url: "http://127.0.0.1:9" }
`;

export const TIERS = `{
  // The family
  "sessions": {"telegram-100001": "owner", "mcp-*": "guest",
    "telegram-200002": "kid" /* Ben */
  },
  "tiers": {"owner": ["*"], "kid": ["get_agenda"], "guest": [],},
  "hours": {"kid": {"allow": ["08:00-21:00"]}},
  "audit": {"enabled": true, "retention_days": 30}
}
`;

export const LOG = `# 2027-01-13

- 09:00 Zoë prefers window seats #permanent
- 2:15 pm [chat] Moved the meeting to 2027-02-20\r
  with a second line
~~~
- 10:00 an example
~~~
- 16:00 Zoë prefers window seats
`;

export const CALENDARS = [
  calendar(
    'BEGIN:VTIMEZONE\r\nTZID:Own\r\nBEGIN:STANDARD\r\nDTSTART:19701025T030000\r\nTZOFFSETFROM:+0200',
    'TZOFFSETTO:+0100\r\nRRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=-1SU\r\nEND:STANDARD\r\nEND:VTIMEZONE',
    event('Own zone', 'DTSTART;TZID=Own:20270115T090000', 'ATTENDEE;PARTSTAT=DECLINED:mailto:a@example.com'),
  ),
  calendar(
    event('Weekly', 'UID:w', 'DTSTART:20261002T090000Z', 'RRULE:FREQ=WEEKLY;BYDAY=FR;UNTIL=20270301'),
    event('Moved', 'UID:w', 'RECURRENCE-ID:20270108T090000Z', 'DTSTART:20270115T120000Z'),
  ),
  calendar(event('Monthly', 'DTSTART:20260115T090000', 'RRULE:FREQ=MONTHLY;COUNT=20', 'EXDATE:20261215')),
  calendar(event('Long', 'DTSTART;VALUE=DATE:20261220', 'DTEND;VALUE=DATE:20270120', 'GEO:52.5;13.4')),
  calendar(event('Lasting', 'DTSTART:20270101T090000Z', 'DURATION:P20D', 'BEGIN:VALARM', 'END:VALARM')),
  calendar(event('Extra', 'DTSTART:20260101T090000Z', 'RDATE;VALUE=PERIOD:20270115T090000Z/PT1H')),
];

export const ITINERARY = calendar(
  event(
    'Berlin',
    'UID:t@tripit.com',
    'DTSTART:20270114',
    'DTEND:20270120',
    'LOCATION:Berlin',
    'GEO:52.5;13.4',
  ),
  event(
    'Flight UA 944 ORD to BER',
    'DTSTART;TZID=America/Chicago:20270114T180000',
    'DTEND;TZID=Europe/Berlin:20270115T093000',
    'DESCRIPTION:[Flight] 6:00 PM CST\\n9:30 AM CET',
  ),
  event('Hotel Adlon', 'DTSTART:20270115', 'DTEND:20270117'),
);

export const TRIPIT =
  '[Flight] ORD to FRA\n11:05 PM CST\nCheck-in: 15:00 \n13:40  CET\ntripit.com/trip/show/id/42';

const HEAD = `From: Shop <orders@shop.example>
To: zoe@example.com
Subject: Your order #A1234 of "Kettle" has shipped
Date: Fri, 01 Jan 2027 10:00:00 +0000
Content-Type: text/html; charset=utf-8

`;
export const MAILS = [
  `${HEAD}<p>It was sent. <s>Total: $9</s> Total: $1,234.50<br>Estimated delivery: Jan 20 - 22</p>`,
  `${HEAD}<script type="application/ld+json">{"@type":"ParcelDelivery","expectedArrivalUntil":"2027-01-20",
"partOfOrder":{"@type":"Order","orderNumber":"B77","orderDate":"2026-12-30","merchant":{"name":"Shop"}}}</script>`,
  `${HEAD}<div itemscope itemtype="http://schema.org/Order"><b itemprop="orderNumber">C88</b>
<link itemprop="orderStatus" href="http://schema.org/OrderDelivered"><meta itemprop="price" content="5"></div>`,
];

export const FEEDS = [
  `<rss version="2.0"><channel><title>News</title><item><guid>1</guid><title>A &amp;amp; B</title>
<pubDate>Fri, 01 Jan 2027 10:00:00 GMT</pubDate></item><item><description><![CDATA[<p>C</p>]]></description></item></channel></rss>`,
  `<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry><id>1</id>
<title type="html">&lt;b&gt;A&lt;/b&gt;</title><link href="/a"/><updated>2027-01-01T10:00:00Z</updated></entry></feed>`,
  '{"version":"https://jsonfeed.org/version/1.1","title":"News","items":[{"id":1,"title":"A","url":"/a"}]}',
];

export const ROWS = [
  '2027-01-13 09:30\tZoë\thello',
  '7,"Jan 14, 2027, 7:45 PM",back',
  'Ben;1799999999.5;night',
];
