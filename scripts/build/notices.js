// The licences of the libraries that the build copies, which must travel with it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** @param {string} root @param {Iterable<string>} inputs The files that were bundled. */
export function noticesFor(root, inputs) {
  const folders = new Set(
    [...inputs].flatMap((input) => /^(node_modules\/(@[^/]+\/)?[^/]+\/)+/.exec(input)?.[0] ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    /** @param {string} file */
    const read = (file) => readFileSync(join(root, folder, file), 'utf8').trim();
    const { name, version, license } = JSON.parse(read('package.json'));
    const texts = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`== ${name} ${version} (${license}) ==`, ...texts.map(read)].join('\n\n');
  });
  return `${notices.join('\n\n')}\n`;
}
