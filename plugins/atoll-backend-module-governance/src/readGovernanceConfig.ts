import { ProjectRole } from '@atoll/backstage-plugin-atoll-common';
import {
  KubectlAddress,
  readKubectlAddress,
  readPlatformNamespaces,
} from '@atoll/backstage-plugin-atoll-node';
import { RootConfigService } from '@backstage/backend-plugin-api';

export interface GovernanceConfig {
  clusterRoles: Record<ProjectRole, string>;
  requireProjectPrefix: boolean;
  platformNamespaces: string[];
  platformKeys: string[];
  kubectl: KubectlAddress;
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
    platformNamespaces: readPlatformNamespaces(config),
    platformKeys: config.getOptionalStringArray('atoll.governance.platformKeys') ?? [],
    kubectl: readKubectlAddress(config),
  };
}
