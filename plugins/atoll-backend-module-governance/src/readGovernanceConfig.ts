import { ProjectRole } from '@atoll/backstage-plugin-atoll-common';
import { RootConfigService } from '@backstage/backend-plugin-api';

export interface GovernanceConfig {
  mayUseGlobalCluster: boolean;
  clusterRoles: Record<ProjectRole, string>;
}

export function readGovernanceConfig(config: RootConfigService): GovernanceConfig {
  const mode = config.getOptionalString('atoll.deploymentMode') ?? 'multi-cluster';
  if (mode !== 'multi-cluster' && mode !== 'single-cluster') {
    throw new Error(`atoll.deploymentMode must be multi-cluster or single-cluster, not "${mode}"`);
  }
  const role = (name: ProjectRole) =>
    config.getOptionalString(`atoll.governance.clusterRoles.${name}`);
  return {
    mayUseGlobalCluster: mode === 'single-cluster',
    clusterRoles: {
      admin: role('admin') ?? 'admin',
      developer: role('developer') ?? 'edit',
      viewer: role('viewer') ?? 'view',
    },
  };
}
