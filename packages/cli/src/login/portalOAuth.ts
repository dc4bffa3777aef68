import { createHash, randomBytes } from 'node:crypto';
import { AtollApiError } from '@atoll/backstage-plugin-atoll-common';
import { z } from 'zod';
import { reach } from '../hub/reach';
import { Login } from './savedLogin';

// OAuth libraries refuse Backstage's answer, whose ID token names Backstage as its audience and not the client.

/** The portal lists both under `auth.staticClients`. */
const CLIENT_ID = 'atollctl';
export const REDIRECT = new URL('http://127.0.0.1:8056/callback');

const tokensSchema = z.object({
  access_token: z.string(),
  refresh_token: z.string().optional(),
  expires_in: z.number(),
});
const clientSchema = z.object({ client_id: z.string(), client_secret: z.string().optional() });
const random = () => randomBytes(32).toString('base64url');

type Portal = Pick<Login, 'url' | 'client'>;

async function post(
  { url, client }: Portal,
  path: string,
  fields: Record<string, string>,
): Promise<Response> {
  const body = new URLSearchParams({ client_id: CLIENT_ID, ...client, ...fields });
  const response = await reach(`${url}/api/auth/v1/${path}`, { method: 'POST', body });
  if (response.ok) return response;
  const refusal = (await response.json().catch(() => ({}))) as { error_description?: string };
  throw new AtollApiError(
    response.status,
    refusal.error_description ?? `The portal answered ${response.status}`,
  );
}

async function requestTokens(portal: Portal, fields: Record<string, string>): Promise<Login> {
  const tokens = tokensSchema.parse(await (await post(portal, 'token', fields)).json());
  return {
    url: portal.url,
    client: portal.client,
    accessToken: tokens.access_token,
    refreshToken: tokens.refresh_token,
    expiresAt: Date.now() + tokens.expires_in * 1000,
  };
}

/** Before Backstage 1.57, a portal lists no clients, and each registers itself. */
async function register(url: string): Promise<Login['client']> {
  const response = await reach(`${url}/api/auth/v1/register`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ client_name: CLIENT_ID, redirect_uris: [REDIRECT.href] }),
  });
  return clientSchema.safeParse(await response.json().catch(() => undefined)).data;
}

async function consentPage(url: string, query: Record<string, string>) {
  const address = `${url}/api/auth/v1/authorize?${new URLSearchParams(query)}`;
  const answer = await reach(address, { redirect: 'manual' });
  const page = URL.parse(answer.headers.get('location') ?? '');
  return page?.protocol.startsWith('http') && page.origin !== REDIRECT.origin ? page : undefined;
}

/** Starts an authorization with PKCE. The person opens `page`, and comes back to `REDIRECT`. */
export async function startAuthorization(url: string) {
  const [verifier, state] = [random(), random()];
  const query = {
    client_id: CLIENT_ID,
    redirect_uri: REDIRECT.href,
    response_type: 'code',
    scope: 'openid offline_access',
    state,
    code_challenge: createHash('sha256').update(verifier).digest('base64url'),
    code_challenge_method: 'S256',
  };
  const asListed = await consentPage(url, query);
  const client = asListed ? undefined : await register(url);
  const page = client
    ? await consentPage(url, { ...query, client_id: client.client_id })
    : asListed;
  if (!page) {
    throw new Error(
      `${url} does not let atollctl sign in. Check that it is the portal's backend, and that auth.staticClients there lists ${CLIENT_ID} with the redirect URI ${REDIRECT.href}. Before Backstage 1.57, enable auth.experimentalDynamicClientRegistration instead`,
    );
  }
  return {
    page: page.href,
    state,
    async finish(redirected: URLSearchParams): Promise<Login> {
      const code = redirected.get('code');
      if (!code)
        throw new Error(
          `The sign-in was refused: ${redirected.get('error_description') ?? redirected.get('error')}`,
        );
      return requestTokens(
        { url, client },
        {
          grant_type: 'authorization_code',
          code,
          code_verifier: verifier,
          redirect_uri: REDIRECT.href,
        },
      );
    },
  };
}

export const refresh = (portal: Portal, token: string) =>
  requestTokens(portal, { grant_type: 'refresh_token', refresh_token: token });

export const revoke = (portal: Portal, token: string) => post(portal, 'revoke', { token });
