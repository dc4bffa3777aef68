import { ServicePort } from '@atoll/backstage-plugin-atoll-common';

export const formatPorts = (ports: ServicePort[]) =>
  ports.map(({ port, protocol }) => `${port}/${protocol}`).join(', ');

export const formatPairs = (pairs: Record<string, string> = {}, separator = ' ') =>
  Object.entries(pairs)
    .map(pair => pair.join(separator))
    .join(', ');
