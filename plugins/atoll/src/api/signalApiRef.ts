import { createApiRef } from '@backstage/core-plugin-api';

export interface SignalApi {
  subscribe(channel: string, onMessage: () => void): { unsubscribe(): void };
}

/** The signals plugin's API, named here so that a portal without that plugin needs none of its packages. */
export const signalApiRef = createApiRef<SignalApi>({ id: 'plugin.signal.service' });
