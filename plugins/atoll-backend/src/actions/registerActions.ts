import { AtollApiError } from '@atoll/backstage-plugin-atoll-common';
import { AtollService } from '@atoll/backstage-plugin-atoll-node';
import { AuthService } from '@backstage/backend-plugin-api';
import { ActionsRegistryService } from '@backstage/backend-plugin-api/alpha';
import {
  ConflictError,
  InputError,
  NotAllowedError,
  NotFoundError,
  ServiceUnavailableError,
} from '@backstage/errors';
import { HubFor } from './HubFor';
import { registerReadActions } from './registerReadActions';
import { registerRequestActions } from './registerRequestActions';

const ERRORS = new Map<number, new (message: string) => Error>([
  [400, InputError],
  [403, NotAllowedError],
  [404, NotFoundError],
  [409, ConflictError],
  [503, ServiceUnavailableError],
]);

/** The MCP server passes on the message of Backstage's own errors only. */
function inBackstagesTerms(error: unknown): never {
  if (!(error instanceof AtollApiError)) throw error;
  const Known = ERRORS.get(error.status);
  throw Known ? new Known(error.message) : error;
}

/** For Backstage's MCP server. None decides a request, changes what exists, or deletes. */
export function registerActions(
  actions: ActionsRegistryService,
  { atoll, auth }: { atoll: AtollService; auth: AuthService },
): void {
  const hubFor: HubFor = credentials => {
    // On behalf of a service, the call would arrive as the hub's own.
    if (auth.isPrincipal(credentials, 'user')) return atoll.clientFor(credentials);
    throw new NotAllowedError(
      "Atoll's actions work only for a person who has signed in. A service uses Atoll's API",
    );
  };
  const registry: ActionsRegistryService = {
    register: options =>
      actions.register({
        ...options,
        action: context => options.action(context).catch(inBackstagesTerms),
      }),
  };
  registerReadActions(registry, hubFor);
  registerRequestActions(registry, hubFor);
}
