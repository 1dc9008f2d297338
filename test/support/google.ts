// A loopback stand-in for Google's OAuth, Calendar v3 and Tasks v1 endpoints.
import { hash, randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { serve } from './calendars.ts';
import { listing, refusal } from './google-collections.ts';

export { refusal };

export const CALENDAR_SCOPE = 'https://www.googleapis.com/auth/calendar.readonly';
export const TASKS_SCOPE = 'https://www.googleapis.com/auth/tasks.readonly';
export const OWNER = 'owner@example.com';

/** An event as Google lists it. `start` and `end` are dates or RFC 3339 times. */
export function googleEvent(summary, start, end, more = {}) {
  const when = (time) => (time.includes('T') ? { dateTime: time } : { date: time });
  const id = randomUUID().replaceAll('-', '');
  const usual = { id, iCalUID: `${id}@google.com`, status: 'confirmed', eventType: 'default' };
  return { ...usual, summary, start: when(start), end: when(end), ...more };
}

export function googleTask(title, more = {}) {
  return { id: randomUUID(), title, status: 'needsAction', ...more };
}

const oauthError = (error, status = 400) => ({ status, body: { error } });

/** Everything on the returned object may be changed between requests. */
export async function serveGoogle(t, content = {}) {
  const codes = new Map();
  const accessTokens = new Set();
  const faults = [];
  const google = {
    clientId: 'daybell.apps.googleusercontent.com',
    clientSecret: 'GOCSPX-marked-client-secret',
    refreshToken: '1//marked-refresh-token',
    /** What the grant covers, and what the owner ticks on the consent page. */
    scopes: [CALENDAR_SCOPE, TASKS_SCOPE],
    denies: false,
    /** An app in Testing gets grants of 7 days. */
    isTesting: false,
    calendars: [{ id: OWNER, summary: OWNER, primary: true, events: [] }],
    taskLists: [{ id: 'default-list', title: 'My Tasks', tasks: [] }],
    pageSize: Number.POSITIVE_INFINITY,
    /** Puts an empty page before each page. */
    emptyPages: false,
    requests: [],
    ...content,

    /** The next `times` requests whose path holds `path` get 'hang', 'cut' or { status, body, headers }. */
    inject: (fault, { path = '', times = 1 } = {}) => faults.push({ fault, path, times }),
    heal: () => faults.splice(0),
    expireAccessTokens: () => accessTokens.clear(),
    revoke() {
      google.refreshToken = undefined;
      accessTokens.clear();
    },
    /** Answers the consent page, and gives the address that the browser is sent to. */
    async consent(url) {
      const response = await fetch(url, { redirect: 'manual' });
      if (response.status !== 302) throw new Error(`The consent page said ${await response.text()}`);
      return response.headers.get('location');
    },
    secretsFile: () =>
      `DAYBELL_GOOGLE_CLIENT_SECRET=${google.clientSecret}\nDAYBELL_GOOGLE_REFRESH_TOKEN=${google.refreshToken}\n`,
  };

  function consentPage(query) {
    if (query.client_id !== google.clientId) return oauthError('invalid_client', 401);
    if (!/^http:\/\/127\.0\.0\.1:\d+/.test(query.redirect_uri)) return oauthError('redirect_uri_mismatch');
    if (query.response_type !== 'code' || !query.scope) return oauthError('invalid_request');
    const code = `4/${randomUUID()}`;
    if (!google.denies) codes.set(code, query);
    const back = new URL(query.redirect_uri);
    back.search = new URLSearchParams({
      state: query.state,
      iss: 'https://accounts.google.com',
      ...(google.denies ? { error: 'access_denied' } : { code, scope: google.scopes.join(' ') }),
    });
    return { status: 302, headers: { location: back.href } };
  }

  function grant(more) {
    const access_token = `ya29.marked-${randomUUID()}`;
    accessTokens.add(access_token);
    const scope = google.scopes.join(' ');
    return { status: 200, body: { access_token, expires_in: 3599, token_type: 'Bearer', scope, ...more } };
  }

  function token(form) {
    if (!form.client_secret) return oauthError('invalid_request');
    if (form.client_id !== google.clientId || form.client_secret !== google.clientSecret)
      return oauthError('invalid_client', 401);
    if (form.grant_type === 'refresh_token')
      return google.refreshToken && form.refresh_token === google.refreshToken
        ? grant()
        : oauthError('invalid_grant');
    if (form.grant_type !== 'authorization_code') return oauthError('unsupported_grant_type');

    const asked = codes.get(form.code);
    codes.delete(form.code);
    const { code_verifier = '' } = form;
    const proof =
      asked?.code_challenge_method === 'S256' ? hash('sha256', code_verifier, 'base64url') : code_verifier;
    if (!asked || proof !== asked.code_challenge) return oauthError('invalid_grant');
    if (form.redirect_uri !== asked.redirect_uri) return oauthError('redirect_uri_mismatch');
    google.scopes = google.scopes.filter((scope) => asked.scope.split(' ').includes(scope));
    google.refreshToken = `1//marked-${randomUUID()}`;
    const refresh_token_expires_in = google.isTesting ? 604_799 : undefined;
    return grant({ refresh_token: google.refreshToken, refresh_token_expires_in });
  }

  function answer({ method, path, query, form, headers }) {
    if (method === 'GET' && path === '/o/oauth2/v2/auth') return consentPage(query);
    if (method === 'POST' && path === '/token') return token(form);
    if (!accessTokens.has(headers.authorization?.replace(/^Bearer /, ''))) return refusal(401, 'authError');
    const scope = path.startsWith('/tasks/') ? TASKS_SCOPE : CALENDAR_SCOPE;
    if (method !== 'GET' || !google.scopes.includes(scope)) return refusal(403, 'insufficientPermissions');
    return listing(google, path, query);
  }

  const site = await serve(t, async (request, response) => {
    const { pathname: path, searchParams } = new URL(request.url, site.url);
    const form = Object.fromEntries(new URLSearchParams(await text(request).catch(() => '')));
    const seen = {
      method: request.method,
      path,
      query: Object.fromEntries(searchParams),
      form,
      headers: request.headers,
    };
    google.requests.push(seen);

    const injected = faults.find((one) => one.times > 0 && path.includes(one.path));
    if (injected) injected.times--;
    const reply = injected?.fault ?? answer(seen);
    if (reply === 'hang') return;
    if (reply === 'cut')
      return response
        .writeHead(200, { 'content-length': 1000 })
        .write('{"kind":', () => request.socket.destroy());
    const { status, headers, body = '' } = reply;
    response
      .writeHead(status, { 'content-type': 'application/json; charset=UTF-8', ...headers })
      .end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  return Object.assign(google, {
    url: site.url,
    options: { client_id: google.clientId, base_url: site.url },
  });
}
