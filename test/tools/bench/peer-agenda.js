// The same job as `daybell agenda`, done with node-ical: peer-agenda.js FILE FROM TO
import ical from 'node-ical';

const [file = '', from = '', to = ''] = process.argv.slice(2);
const span = { from: new Date(from), to: new Date(Date.parse(to) - 1), expandOngoing: true };
const found = Object.values(ical.sync.parseFile(file))
  .flatMap((component) => (component?.type === 'VEVENT' ? ical.expandRecurringEvent(component, span) : []))
  .filter(({ event }) => event.status !== 'CANCELLED');
console.log(
  JSON.stringify(
    found.map(({ summary, isFullDay, start }) => ({ title: summary, all_day: isFullDay, start })),
  ),
);
