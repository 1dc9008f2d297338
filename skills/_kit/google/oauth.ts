// Google's side of OAuth: asking for consent, and trading a code or a refresh token for access.
import * as oauth from 'oauth4webapi';
import { SECOND } from '../../../rules/time.ts';
import { quote } from '../../../rules/wording.ts';
import type { GoogleOptions } from '../../../state/config/services.ts';
import type { Secrets } from '../../../state/secrets.ts';
import { request } from '../http.ts';
import { requireSecret, ServiceError } from '../service-error.ts';
import { endpoint, SCOPES } from './endpoints.ts';
import { RECONNECT, tokenError } from './refusals.ts';

export const CLIENT_SECRET = 'DAYBELL_GOOGLE_CLIENT_SECRET';
export const REFRESH_TOKEN = 'DAYBELL_GOOGLE_REFRESH_TOKEN';

function parties(options: GoogleOptions, secrets: Secrets) {
  return {
    server: { issuer: 'https://accounts.google.com', token_endpoint: endpoint(options, 'token') },
    client: { client_id: options.client_id },
    // Google asks a Desktop client for its secret even with PKCE.
    proof: oauth.ClientSecretPost(requireSecret(secrets, CLIENT_SECRET)),
  };
}

function transport(invalidGrant: string): oauth.TokenEndpointRequestOptions {
  return {
    // `endpoint` has already refused plain http to anywhere but loopback.
    [oauth.allowInsecureRequests]: true,
    async [oauth.customFetch](url, { headers, body }) {
      const reply = await request(url, { headers, body: body.toString() });
      if (!reply.ok) throw tokenError(reply, invalidGrant);
      return new Response(reply.body.toString(), { headers: reply.headers });
    },
  };
}

// The library's own errors carry the whole answer, tokens included.
function rethrow(error: unknown): never {
  if (error instanceof ServiceError) throw error;
  if (!(error instanceof oauth.AuthorizationResponseError))
    throw new ServiceError('the answer to signing in could not be understood', 'passing');
  const why = error.error === 'access_denied' ? 'access was denied' : `Google answered ${quote(error.error)}`;
  throw new ServiceError(`${why} on the consent page. ${RECONNECT} to try again`, 'access');
}

export async function fetchAccessToken(options: GoogleOptions, secrets: Secrets): Promise<string> {
  const refreshToken = secrets.get(REFRESH_TOKEN);
  if (!refreshToken) throw new ServiceError(`access has not been granted yet. ${RECONNECT}`, 'access');
  const { server, client, proof } = parties(options, secrets);
  const via = transport('access was revoked or has expired');
  try {
    const response = await oauth.refreshTokenGrantRequest(server, client, proof, refreshToken, via);
    return (await oauth.processRefreshTokenResponse(server, client, response)).access_token;
  } catch (error) {
    rethrow(error);
  }
}

export async function beginConsent(options: GoogleOptions, secrets: Secrets) {
  const { server, client, proof } = parties(options, secrets);
  const state = oauth.generateRandomState();
  const verifier = oauth.generateRandomCodeVerifier();
  const query = {
    ...client,
    response_type: 'code',
    scope: Object.values(SCOPES).join(' '),
    state,
    code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
    code_challenge_method: 'S256',
    // Together, these bring a refresh token even when the owner has agreed before.
    access_type: 'offline',
    prompt: 'consent',
  };
  return {
    state,
    /** The page on which the owner agrees. */
    url: (redirect_uri: string) =>
      `${endpoint(options, 'consent')}?${new URLSearchParams({ redirect_uri, ...query })}`,
    /** `answer` is the query that Google sent the browser back with. */
    async redeem(answer: URLSearchParams, redirectUri: string) {
      try {
        const response = await oauth.authorizationCodeGrantRequest(
          server,
          client,
          proof,
          oauth.validateAuthResponse(server, client, answer, state),
          redirectUri,
          verifier,
          transport('the code was incomplete, used or too old'),
        );
        const granted = await oauth.processAuthorizationCodeResponse(server, client, response);
        return {
          refreshToken: granted.refresh_token,
          // OAuth leaves `scope` out when it is just what was asked for.
          scopes: (granted.scope ?? query.scope).split(' '),
          // Google gives the grant an end in some cases, such as for an app in Testing.
          lifetime: Number(granted.refresh_token_expires_in) * SECOND || undefined,
        };
      } catch (error) {
        rethrow(error);
      }
    },
  };
}
