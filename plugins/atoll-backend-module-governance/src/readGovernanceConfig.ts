import { ProjectRole } from '@atoll/backstage-plugin-atoll-common';
import { readDurationMs } from '@atoll/backstage-plugin-atoll-node';
import { RootConfigService } from '@backstage/backend-plugin-api';

export interface GovernanceConfig {
  clusterRoles: Record<ProjectRole, string>;
  requireProjectPrefix: boolean;
  platformNamespaces: string[];
  expiryWarningMs: number;
}

export function readGovernanceConfig(config: RootConfigService): GovernanceConfig {
  const role = (name: ProjectRole) =>
    config.getOptionalString(`atoll.governance.clusterRoles.${name}`);
  return {
    clusterRoles: {
      admin: role('admin') ?? 'admin',
      developer: role('developer') ?? 'edit',
      viewer: role('viewer') ?? 'view',
    },
    requireProjectPrefix:
      config.getOptionalBoolean('atoll.governance.requireProjectPrefix') ?? false,
    platformNamespaces: config.getOptionalStringArray('atoll.governance.platformNamespaces') ?? [
      'ingress-nginx',
      'monitoring',
    ],
    expiryWarningMs: readDurationMs(config, 'atoll.governance.expiryWarning', { days: 3 }),
  };
}
