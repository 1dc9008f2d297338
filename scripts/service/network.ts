// The proxies and certificate authorities of this shell, which a service needs and would not inherit.
import { rmSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { PRIVATE_FILE } from '../../state/home.ts';
import { MIB, readBytes } from '../../state/read-file.ts';
import { type Environment, MARK } from './manager.ts';

const PROXY = /^(http|https|all|no)_proxy$/i;
// Node reads the first three. git, curl and Python, which a command may run, read the rest.
const CERTIFICATES =
  /^(NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|GIT_SSL_CA(INFO|PATH)|(CURL|REQUESTS)_CA_BUNDLE)$/;
const SWITCH = /^NODE_USE_(ENV_PROXY|SYSTEM_CA)$/;
const NODE_OPTION = /(?<=^|\s)--use-(env-proxy|system-ca|openssl-ca)(?=\s|$)/g;

// A cron line has little room, and a company's NO_PROXY can be long.
const LONGEST_INLINE = 250;

export const PRIVATE_FILE_OPTION = '--env-file-if-exists=';

export const privateFileOf = (home: string) => join(home, 'service.env');

function carried(name: string, value: string): string | undefined {
  if (PROXY.test(name) || SWITCH.test(name)) return value;
  if (name === 'NODE_OPTIONS') return value.match(NODE_OPTION)?.join(' ');
  if (!CERTIFICATES.test(name)) return undefined;
  // A service starts in another folder.
  const paths = name === 'SSL_CERT_DIR' ? value.split(delimiter) : [value];
  return paths.map((path) => resolve(path)).join(delimiter);
}

export function networkSettings(): Environment {
  const entries = Object.entries(process.env).flatMap(([name, value]): [string, string][] => {
    const kept = value && carried(name, value);
    return kept ? [[name, kept]] : [];
  });
  return Object.fromEntries(entries.sort());
}

export function certificateFiles(settings: Environment): string[] {
  return Object.entries(settings).flatMap(([name, path]) =>
    CERTIFICATES.test(name) && name !== 'SSL_CERT_DIR' ? path : [],
  );
}

/** Others can read a definition, as through `ps` and cron's log, so a proxy's login stays out of it. */
export function splitSettings(settings: Environment): { inline: Environment; inFile: Environment } {
  const entries = Object.entries(settings);
  const proxies = entries.filter(([name]) => PROXY.test(name));
  const text = proxies.flat().join('');
  if (!text.includes('@') && text.length <= LONGEST_INLINE) return { inline: settings, inFile: {} };
  return {
    inline: Object.fromEntries(entries.filter(([name]) => !PROXY.test(name))),
    inFile: Object.fromEntries(proxies),
  };
}

export function readPrivateFile(path: string): Environment {
  return parseEnv(String(readBytes(path, MIB) ?? '')) as Environment;
}

/** Removes the file if there is nothing for it to hold. */
export function writePrivateFile(path: string, settings: Environment): void {
  // The format has no escapes, but a URL does.
  const lines = Object.entries(settings).map(([name, url]) => `${name}='${url.replaceAll("'", '%27')}'\n`);
  if (lines.length === 0) rmSync(path, { force: true });
  else writeFileAtomic.sync(path, `# ${MARK}\n${lines.join('')}`, { mode: PRIVATE_FILE });
}
