// The licences of the libraries that the build copies, which must travel with it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** `inputs` are the files that were bundled. */
export function noticesFor(root: string, inputs: Iterable<string>): string {
  const folders = new Set(
    [...inputs].flatMap((input) => /^(node_modules\/(@[^/]+\/)?[^/]+\/)+/.exec(input)?.[0] ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const read = (file: string) => readFileSync(join(root, folder, file), 'utf8').trim();
    const { name, version, license } = JSON.parse(read('package.json'));
    const texts = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`== ${name} ${version} (${license}) ==`, ...texts.map(read)].join('\n\n');
  });
  return `${notices.join('\n\n')}\n`;
}
