import { Config } from '@backstage/config';

/** The namespaces that no project can have. */
export const readPlatformNamespaces = (config: Config): string[] =>
  config.getOptionalStringArray('atoll.governance.platformNamespaces') ?? [
    'ingress-nginx',
    'monitoring',
  ];
