import { AtollService } from '@atoll/backstage-plugin-atoll-node';
import { AuthService } from '@backstage/backend-plugin-api';
import { ActionsRegistryService } from '@backstage/backend-plugin-api/alpha';
import { NotAllowedError } from '@backstage/errors';
import { HubFor } from './HubFor';
import { registerReadActions } from './registerReadActions';
import { registerRequestActions } from './registerRequestActions';

/** For Backstage's MCP server. None decides a request, changes what exists, or deletes. */
export function registerActions(
  registry: ActionsRegistryService,
  { atoll, auth }: { atoll: AtollService; auth: AuthService },
): void {
  const hubFor: HubFor = credentials => {
    // On behalf of a service, the call would arrive as the hub's own.
    if (auth.isPrincipal(credentials, 'user')) return atoll.clientFor(credentials);
    throw new NotAllowedError(
      "Atoll's actions work only for a person who has signed in. A service uses Atoll's API",
    );
  };
  registerReadActions(registry, hubFor);
  registerRequestActions(registry, hubFor);
}
