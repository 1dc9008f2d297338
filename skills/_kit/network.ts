// How connections leave this machine: through the environment's proxy, and with patience for slow links.
import { SECOND } from '../../rules/time.ts';
import { ServiceError } from './service-error.ts';

/** Node gives up each of a host's addresses after 500 ms, which a slow link cannot meet. */
export const ADDRESS_TIME_LIMIT = 2 * SECOND;

const PROXY_PROTOCOLS = ['http:', 'https:', 'socks:', 'socks5:'];
// A "/", "?" or "#" in a password would make a host of the user's name, and Node cannot decode a lone "%".
const UNENCODED_LOGIN = /:\/\/.*([/?#]|%(?![\da-f]{2})).*@/i;
const GLOBAL_DISPATCHER = Symbol.for('undici.globalDispatcher.2');

const loopbackHosts = new Set(['localhost', '127.0.0.1', '[::1]']);
let applied: string | undefined;

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[?::1\]?)$/.test(hostname);
}

const variable = (name: string) => process.env[name.toLowerCase()] || process.env[name];

export function hasProxy(): boolean {
  return Boolean(variable('HTTP_PROXY') || variable('HTTPS_PROXY'));
}

/** The error never repeats the value, which may hold a password. */
function proxyIn(name: string): string | undefined {
  const value = variable(name);
  if (!value) return undefined;
  // Like curl, this takes a bare host and port.
  const url = URL.parse(value.includes('://') ? value : `http://${value}`);
  if (url && PROXY_PROTOCOLS.includes(url.protocol) && !UNENCODED_LOGIN.test(url.href)) return url.href;
  throw new ServiceError(
    `${name} is not a proxy’s URL. Write it as http://host:port, and percent-encode any password`,
    'passing',
  );
}

/** Sets up this process's fetch. `hostname` is about to be asked for, and is spared the proxy if it is loopback. */
export function prepareNetwork(hostname = 'localhost'): void {
  process.getBuiltinModule('node:net').setDefaultAutoSelectFamilyAttemptTimeout(ADDRESS_TIME_LIMIT);
  if (!hasProxy()) return;
  // NO_PROXY has no way to name all of 127.0.0.0/8.
  if (isLoopback(hostname)) loopbackHosts.add(hostname);
  const no_proxy = [variable('NO_PROXY') ?? [], ...loopbackHosts].flat().join();
  if (no_proxy === applied) return;
  try {
    const proxies = { http_proxy: proxyIn('HTTP_PROXY'), https_proxy: proxyIn('HTTPS_PROXY') };
    process.getBuiltinModule('node:http').setGlobalProxyFromEnv({ ...proxies, no_proxy });
    applied = no_proxy;
  } catch (error) {
    if (!isLoopback(hostname)) throw error;
  }
}

/** For fetch, which would otherwise offer HTTP/2 and then fail if the server answers HTTP_1_1_REQUIRED. */
export const overHttp1 = {
  dispatch: (options: object, handler: object) =>
    Reflect.get(globalThis, GLOBAL_DISPATCHER).dispatch({ ...options, allowH2: false }, handler),
} as RequestInit['dispatcher'];
