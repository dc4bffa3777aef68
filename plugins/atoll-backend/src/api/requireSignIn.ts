import { AuthService, DiscoveryService } from '@backstage/backend-plugin-api';
import { ServiceUnavailableError } from '@backstage/errors';
import { Request, Response } from 'express';
import { AccessResolver } from '../access/AccessResolver';
import { SCHEMA_PATHS } from './schemaRoutes';

const KEYS_TIMEOUT_MS = 5_000;
const OPEN_PATHS = ['/health', ...Object.values(SCHEMA_PATHS)];

export interface SignInParts {
  access: AccessResolver;
  auth: AuthService;
  discovery: DiscoveryService;
}

async function wasNotChecked({ auth, discovery }: SignInParts, request: Request): Promise<boolean> {
  const [, token] = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '') ?? [];
  if (!token) return false;
  const keys = await fetch(`${await discovery.getBaseUrl('auth')}/.well-known/jwks.json`, {
    method: 'HEAD',
    signal: AbortSignal.timeout(KEYS_TIMEOUT_MS),
  }).catch(() => undefined);
  if (!keys || keys.status >= 500) return true;
  return auth.authenticate(token).then(Boolean, () => false);
}

/** It stands in for Backstage's own barrier, which calls a token bad also when it could not fetch the keys. */
export const requireSignIn =
  (parts: SignInParts) => async (request: Request, response: Response) => {
    if (OPEN_PATHS.includes(request.path) || request.path.startsWith('/join/')) return 'next';
    await parts.access.authenticate(request).catch(async (error: Error) => {
      if (error.name !== 'AuthenticationError' || !(await wasNotChecked(parts, request)))
        throw error;
      // Nothing has run, so any request can be sent again.
      response.set('retry-after', '1');
      throw new ServiceUnavailableError(
        "Your token was not checked, since the portal's sign-in service did not answer. Try again",
      );
    });
    return 'next';
  };
