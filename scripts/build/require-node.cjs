// This runs before all else, in syntax that every Node reads, so that an old one gets a sentence and not a stack.
if (Number.parseInt(process.versions.node, 10) < 26 || typeof Temporal === 'undefined') {
  const found =
    Number.parseInt(process.versions.node, 10) < 26 ? process.versions.node : 'built without Temporal';
  console.error(`Daybell needs Node 26 or newer, but this is ${found}: install the latest from nodejs.org.`);
  process.exit(1);
}
