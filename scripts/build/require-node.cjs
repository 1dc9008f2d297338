// This runs before all else, in syntax that every Node reads, so that an old one gets a sentence and not a stack.
if (Number.parseInt(process.versions.node, 10) < 26) {
  console.error(
    `Daybell needs Node 26 or newer, and this is ${process.version}: install it from nodejs.org.`,
  );
  process.exit(1);
}
