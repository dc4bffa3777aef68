import { AtollClient } from '@atoll/backstage-plugin-atoll-common';
import { BackstageCredentials } from '@backstage/backend-plugin-api';

/** Gives a client with the roles of whoever has called an action. */
export type HubFor = (credentials: BackstageCredentials) => AtollClient;
