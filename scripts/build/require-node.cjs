// This runs before all else, in syntax that every Node reads, so that an old one gets a sentence and not a stack.
const isOld = Number.parseInt(process.versions.node, 10) < 26;
if (isOld || typeof Temporal === 'undefined') {
  const found = isOld ? process.versions.node : 'built without Temporal';
  console.error(`Daybell needs Node 26 or newer, but this is ${found}: install the latest from nodejs.org.`);
  process.exit(1);
}
