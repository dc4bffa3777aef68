import { AtollClient } from '@atoll/backstage-plugin-atoll-common';
import { createApiRef } from '@backstage/core-plugin-api';

export const atollApiRef = createApiRef<AtollClient>({ id: 'plugin.atoll.client' });
