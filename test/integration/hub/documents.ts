const documentOf = (kind, metadata, spec) => ({
  apiVersion: 'atoll.dev/v1alpha1',
  kind,
  metadata,
  spec,
});

export const project = (name, spec = {}) =>
  documentOf(
    'Project',
    { name },
    {
      owner: 'group:default/team-shop',
      members: [{ ref: 'user:default/developer', role: 'developer' }],
      clusters: [{ name: 'east' }],
      ...spec,
    },
  );

export const namespace = (projectName, name, clusters = [{ name: 'east' }], spec = {}) =>
  documentOf('ProjectNamespace', { name, project: projectName }, { clusters, ...spec });

export const clusterSet = (name, spec) =>
  documentOf('ClusterSet', { name }, { network: 'flat', ...spec });

export const exportRequest = (projectName, name, spec) =>
  documentOf(
    'ExportRequest',
    { name, project: projectName },
    { service: name, reason: 'To test', ...spec },
  );

export const accessRequest = (projectName, name, spec) =>
  documentOf('AccessRequest', { name, project: projectName }, { reason: 'To test', ...spec });

export const extensionInstall = (name, spec) => documentOf('ExtensionInstall', { name }, spec);

export const extensionRollout = (name, spec) => documentOf('ExtensionRollout', { name }, spec);

export const workloadCluster = (name, provision, spec) =>
  documentOf('Cluster', { name }, { role: 'workload', provision, ...spec });

export const budgetRequest = (projectName, name, spec) =>
  documentOf('BudgetRequest', { name, project: projectName }, { reason: 'To test', ...spec });

export const clusterUpgrade = (name, spec) => documentOf('ClusterUpgrade', { name }, spec);
