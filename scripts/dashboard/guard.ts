// Who may see the dashboard and act through it.
import { hash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { messagePage } from './views/page.ts';
import { STYLE } from './views/style.ts';

const COOKIE = 'daybell';

export interface Keys {
  /** In the printed link. */
  token: string;
  /** In the cookie that the link is swapped for. */
  pass: string;
  /**
   * The path under which the pages are. A browser sends a cookie to every port of a host, so this one is
   * tied to a path that no other local server knows.
   */
  base: string;
}

export function newKeys(): Keys {
  const random = (bytes: number) => randomBytes(bytes).toString('base64url');
  return { token: random(32), pass: random(32), base: `/${random(12)}/` };
}

function matches(given: string | undefined, secret: string): boolean {
  return timingSafeEqual(hash('sha256', given ?? '', 'buffer'), hash('sha256', secret, 'buffer'));
}

const HEADERS = {
  'Content-Security-Policy': [
    `default-src 'none'`,
    `style-src 'sha256-${hash('sha256', STYLE, 'base64')}'`,
    'img-src data:',
    `form-action 'self'`,
    `base-uri 'none'`,
    `frame-ancestors 'none'`,
  ].join('; '),
  'Cache-Control': 'no-store',
  // With no-referrer, a browser would also blank the Origin of the page's own forms.
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
};

export function guard({ token, pass, base }: Keys, port: number): MiddlewareHandler {
  const hosts = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${port}`).host);
  return async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    const host = c.req.header('host')?.toLowerCase() ?? '';
    if (!hosts.includes(host))
      return c.html(
        messagePage('Wrong address', `The dashboard answers only at ${hosts.join(' and ')}.`),
        403,
      );
    const isReading = c.req.method === 'GET' || c.req.method === 'HEAD';
    if (!isReading && c.req.header('origin') !== `http://${host}`)
      return c.html(messagePage('Nothing was done', 'That request did not come from the dashboard.'), 403);

    if (isReading && matches(c.req.query('token'), token)) {
      setCookie(c, COOKIE, pass, { path: base, httpOnly: true, sameSite: 'Strict' });
      if (c.req.header('sec-fetch-site') !== 'cross-site') return c.redirect(base, 303);
      // After a click on another site, a redirect would arrive without the cookie. A refresh starts here.
      c.header('Refresh', `0; url=${base}`);
      return c.html(messagePage('Opening the dashboard', 'One moment.'));
    }
    if (matches(getCookie(c, COOKIE), pass)) return next();
    const advice = 'Open the link that `daybell dashboard` printed. It makes a new one each time it starts.';
    return c.html(messagePage('This page needs its link', advice), 401);
  };
}
