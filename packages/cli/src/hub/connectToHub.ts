import { AtollApiError, AtollClient } from '@atoll/backstage-plugin-atoll-common';
import { messageOf } from '@atoll/kube';
import { refresh } from '../login/portalOAuth';
import { readLogin, saveLogin } from '../login/savedLogin';
import { reach } from './reach';

export const RENEW_BEFORE_MS = 30_000;

/** The portal's address as given, if one is. */
export const chosenHub = () => process.env.ATOLL_URL || readLogin()?.url;

export function parseHubUrl(text = ''): string {
  const url = URL.parse(text);
  if (url?.protocol.startsWith('http')) return `${url.origin}${url.pathname.replace(/\/+$/, '')}`;
  throw new Error(
    "Run atollctl login with the portal's address, such as https://portal.example.com. Or set ATOLL_URL and ATOLL_TOKEN",
  );
}

/** A saved sign-in goes only to the portal that gave it. */
export async function savedToken(url: string): Promise<string> {
  const login = readLogin();
  if (login?.url !== url)
    throw new Error(`Run atollctl login ${url}, or set ATOLL_TOKEN to a Backstage token`);
  if (login.expiresAt - RENEW_BEFORE_MS > Date.now()) return login.accessToken;
  if (!login.refreshToken)
    throw new AtollApiError(401, 'Your sign-in has expired. Run atollctl login');
  const renewed = await refresh(login, login.refreshToken).catch((error: unknown) => {
    const advice =
      error instanceof AtollApiError && error.status < 500 ? 'Run atollctl login' : 'Try again';
    throw new Error(`Your sign-in cannot be renewed: ${messageOf(error)}. ${advice}`);
  });
  saveLogin(renewed);
  return renewed.accessToken;
}

export function connectToHub(
  url = parseHubUrl(chosenHub()),
  given = process.env.ATOLL_TOKEN?.trim(),
): AtollClient {
  // `fetch` would quote a value that it cannot send.
  if (given && !/^[!-~]+$/.test(given))
    throw new Error('Set ATOLL_TOKEN to a Backstage token, on one line');
  // A refresh token works once, so requests take turns.
  let turn: Promise<unknown> = Promise.resolve();
  const token = () =>
    (turn = turn.catch(() => {}).then(() => given || savedToken(url))) as Promise<string>;

  return new AtollClient({
    baseUrl: async () => `${url}/api/atoll`,
    async fetch(address, init) {
      const response = await reach(address, {
        ...init,
        headers: { ...init.headers, authorization: `Bearer ${await token()}` },
      });
      if (response.status !== 401) return response;
      throw new AtollApiError(
        401,
        given
          ? 'The hub does not accept ATOLL_TOKEN. It is wrong, or has expired'
          : 'The hub no longer accepts your sign-in. Run atollctl login',
      );
    },
  });
}
