import {
  ExportRequest,
  exportRequestKind,
  isDraft,
  projectKind,
  projectNamespaceKind,
  refuse,
} from '@atoll/backstage-plugin-atoll-common';
import { requireResource, ResourceReader, setOf, Write } from '@atoll/backstage-plugin-atoll-node';
import { isEarlyVersion } from '../../clusterSets/planSet';
import { MeshConfig } from '../../readMeshConfig';
import { isPlatformExport } from './platformExports';
import { whyNoProjects } from './projectLimits';

export async function admitExportRequest(
  { input: { metadata, spec }, previous }: Write<ExportRequest['spec'], unknown>,
  resources: ResourceReader,
  config: MeshConfig,
): Promise<void> {
  for (const field of ['namespace', 'service'] as const) {
    if (previous && previous.spec[field] !== spec[field]) {
      refuse(
        `spec.${field}`,
        `request "${metadata.name}" is for ${previous.spec.namespace}/${previous.spec.service}. Make a request with another name`,
      );
    }
  }
  if (spec.expiresAt && Date.parse(spec.expiresAt) <= Date.now()) {
    refuse('spec.expiresAt', 'is in the past');
  }

  for (const [index, cluster] of (spec.prefer ?? []).entries()) {
    if (!spec.clusters.includes(cluster))
      refuse(`spec.prefer[${index}]`, `${cluster} is not in spec.clusters, so it exports nothing`);
  }

  const { project } = metadata;
  const isPlatform = isPlatformExport({ spec }, config);
  if (isPlatform)
    await requireResource(resources, projectKind, { name: project ?? '' }, 'metadata.project');
  const namespace = isPlatform
    ? undefined
    : await requireResource(
        resources,
        projectNamespaceKind,
        { name: spec.namespace, project },
        'spec.namespace',
      );
  if (namespace?.spec.mode === 'observe')
    refuse('spec.namespace', 'is only observed. Enforce it first');
  const [first = ''] = spec.clusters;
  const set = await setOf(resources, first);
  for (const [index, cluster] of spec.clusters.entries()) {
    if (namespace && !namespace.spec.clusters.some(({ name }) => name === cluster)) {
      refuse(`spec.clusters[${index}]`, `namespace "${spec.namespace}" is not on ${cluster}`);
    }
  }
  if (!set) refuse('spec.clusters[0]', `${first} is in no cluster set, so it cannot export`);

  for (const field of ['clusters', 'consumers'] as const) {
    for (const [index, cluster] of (spec[field] ?? []).entries()) {
      if (set.spec.clusters.includes(cluster)) continue;
      refuse(`spec.${field}[${index}]`, `${cluster} is not in cluster set "${set.metadata.name}"`);
    }
  }
  if (spec.consumers && set.spec.exports === 'open') {
    refuse(
      'spec.consumers',
      `cluster set "${set.metadata.name}" is open: all members get every export`,
    );
  }

  const version = set.status.agents?.version;
  if (spec.prefer && isEarlyVersion(version)) {
    refuse(
      'spec.prefer',
      `the agents of "${set.metadata.name}" are ${version}, and know no order. They must be upgraded first`,
    );
  }

  const unenforceable = spec.projects && whyNoProjects(set);
  if (unenforceable) refuse('spec.projects', unenforceable);
  for (const [index, name] of (spec.projects ?? []).entries())
    await requireResource(resources, projectKind, { name }, `spec.projects[${index}]`);

  const twin = (await resources.list(exportRequestKind, isPlatform ? {} : { project })).find(
    other =>
      (other.metadata.name !== metadata.name || other.metadata.project !== project) &&
      !isDraft(other) &&
      other.spec.namespace === spec.namespace &&
      other.spec.service === spec.service &&
      other.spec.clusters.some(cluster => set.spec.clusters.includes(cluster)),
  );
  if (twin) {
    refuse('spec.service', `request "${twin.metadata.name}" is for it already. Change that one`);
  }
}
