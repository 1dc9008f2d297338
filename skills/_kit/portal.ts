// Tells a service's own answer from that of a portal: a hotel's sign-in page, a company's filter, or
// anything else that answers in its place. A portal neither accepts nor refuses a request, so it is a passing fault.
import type { HttpRequest, Reply } from './http.ts';
import { ServiceError } from './service-error.ts';

export class PortalError extends ServiceError {
  constructor(what: string) {
    super(`${what}. Check the address, and whether this network needs a sign-in`, 'passing');
  }
}

const NETWORK_LOGIN_REQUIRED = 511;
const TEMPORARY_REDIRECTS = [302, 303, 307];
const BYTES_EXAMINED = 64 * 1024;
const MOST_WORDS_IN_ACKNOWLEDGEMENT = 8;

// The body decides, because many servers label a plain "OK", or a feed, as text/html.
const PROLOGUE = /^(\s*(<\?xml[^>]*>|<!--.*?-->))+/s;
const PAGE_START =
  /^[^<{["\n]*<(!doctype html|html|head|body|meta|title|script|form|center|div|h1|h2|p|a)[\s>]/i;
const SIGN_IN_WORDS = /\b(sign|log)[ _-]?(in|on)\b|wi-?fi|hotspot|portal/i;
const SIGN_IN_PATH = /(sign|log)[_-]?(in|on)|portal|captive|hotspot|splash|guest|auth\b/i;
const LEADS_ON = /<(form|input|button|iframe)[\s>]|http-equiv=["']?refresh/i;
const ACKNOWLEDGEMENT =
  /\b(ok|okay|accepted|received|success\w*|thanks|thank you|done|saved|stored|queued|sent|delivered|created)\b/i;
const PASSWORD_FIELD = /type=["']?password/i;

/** The start of the body, if that is a web page. */
function pageOf({ body }: Reply): string | undefined {
  const text = body.toString('utf8', 0, BYTES_EXAMINED).replace(PROLOGUE, '').trimStart();
  return PAGE_START.test(text) ? text : undefined;
}

function isPortalRedirect(url: URL, target: URL, reply: Reply, { followRedirects }: HttpRequest): boolean {
  // Over https the certificate vouches for the server, and some redirect a request that they have carried out.
  if (url.protocol === 'https:') return SIGN_IN_WORDS.test(target.hostname + target.pathname);
  const isTemporary = TEMPORARY_REDIRECTS.includes(reply.status);
  const isPage = pageOf(reply) !== undefined;
  if (target.host !== url.host) return isTemporary || isPage;
  const leadsToSignIn = SIGN_IN_PATH.test(target.pathname) && !SIGN_IN_PATH.test(url.pathname);
  return isTemporary && (leadsToSignIn || (isPage && followRedirects !== false));
}

function isPortalPage(url: URL, reply: Reply, { acceptsAnyBody }: HttpRequest): boolean {
  const { ok, status, headers } = reply;
  const page = pageOf(reply);
  if (page === undefined) return false;
  if (status === 401 && headers.has('www-authenticate')) return false;
  // Web servers word these as pages too, and a large site's may hold its own sign-in form.
  if (status === 404 || status === 410) return url.protocol === 'http:' && PASSWORD_FIELD.test(page);
  if (!ok || !acceptsAnyBody) return true;
  // A receiver may well say "OK" in a page. A portal's page asks for something.
  return url.protocol === 'https:'
    ? PASSWORD_FIELD.test(page)
    : LEADS_ON.test(page) || SIGN_IN_WORDS.test(page);
}

/** Throws if the reply to a request for `url` is plainly not the service's. */
export function rejectPortal(url: URL, reply: Reply, options: HttpRequest): void {
  const { status, headers } = reply;
  if (status === NETWORK_LOGIN_REQUIRED) throw new PortalError('the network asks for a sign-in (511)');
  // These pass anyway, and the caller reads their Retry-After.
  if (status >= 500 || status === 429) return;
  const location = status >= 300 && status < 400 ? headers.get('location') : null;
  const target = location ? URL.parse(location, url.href) : null;
  if (target && isPortalRedirect(url, target, reply, options))
    throw new PortalError(`the request was redirected to a web page (${status})`);
  if (!target && isPortalPage(url, reply, options))
    throw new PortalError(
      `the answer (${status}) is a web page${options.expected ? `, not ${options.expected}` : ''}`,
    );
}

/**
 * Whether a receiver's answer to a POST, which `rejectPortal` let through, could still be a portal's. Portals
 * speak every language, so over plain http a page is trusted only if it is a short acknowledgement.
 */
export function mayBePortal(url: URL, reply: Reply): boolean {
  if (url.protocol === 'https:') return false;
  if (!reply.ok) return reply.status === 302 || reply.status === 303;
  const body = reply.body.toString('utf8', 0, BYTES_EXAMINED);
  const text = body.replace(/<(script|style)\b.*?(<\/\1>|$)|<[^<>]*>/gis, ' ');
  const words = new Set(text.match(/\p{L}+/gu)).size;
  if (words <= MOST_WORDS_IN_ACKNOWLEDGEMENT && ACKNOWLEDGEMENT.test(text)) return false;
  if (pageOf(reply) !== undefined) return words > 0 || /<script/i.test(body);
  // Many servers label a word or two, or JSON, as HTML.
  return /html/i.test(reply.headers.get('content-type') ?? '') && words > 3 && !/^\s*[{["]/.test(body);
}
