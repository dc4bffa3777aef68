import { AtollClient } from '@atoll/backstage-plugin-atoll-common';
import { createApiFactory, discoveryApiRef, fetchApiRef } from '@backstage/core-plugin-api';
import { atollApiRef } from './atollApiRef';

export const atollApiFactory = createApiFactory({
  api: atollApiRef,
  deps: { discovery: discoveryApiRef, fetchApi: fetchApiRef },
  factory: ({ discovery, fetchApi }) =>
    new AtollClient({
      baseUrl: () => discovery.getBaseUrl('atoll'),
      fetch: (url, init) => fetchApi.fetch(url, init),
    }),
});
