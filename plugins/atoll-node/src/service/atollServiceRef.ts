import { AtollClient } from '@atoll/backstage-plugin-atoll-common';
import {
  BackstageCredentials,
  coreServices,
  createServiceFactory,
  createServiceRef,
} from '@backstage/backend-plugin-api';

/** Lets other backend plugins call Atoll. */
export interface AtollService {
  /** A client with exactly the roles of these credentials. */
  clientFor(credentials: BackstageCredentials): AtollClient;
}

export const atollServiceRef = createServiceRef<AtollService>({
  id: 'atoll.client',
  defaultFactory: async service =>
    createServiceFactory({
      service,
      deps: { auth: coreServices.auth, discovery: coreServices.discovery },
      factory: ({ auth, discovery }) => ({
        clientFor: onBehalfOf =>
          new AtollClient({
            baseUrl: () => discovery.getBaseUrl('atoll'),
            async fetch(url, init) {
              const { token } = await auth.getPluginRequestToken({
                onBehalfOf,
                targetPluginId: 'atoll',
              });
              const headers = { ...init.headers, authorization: `Bearer ${token}` };
              return fetch(url, { ...init, headers });
            },
          }),
      }),
    }),
});
