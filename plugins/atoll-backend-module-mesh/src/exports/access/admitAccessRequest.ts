import {
  AccessRequest,
  accessRequestKind,
  projectKind,
  refuse,
} from '@atoll/backstage-plugin-atoll-common';
import { requireResource, ResourceReader, Write } from '@atoll/backstage-plugin-atoll-node';
import { whyNoProjects } from '../requests/projectLimits';
import { findOffer } from './findOffer';

/** Its messages tell no more of the other project than the catalog does. */
export async function admitAccessRequest(
  { input: { metadata, spec }, previous }: Write<AccessRequest['spec'], unknown>,
  resources: ResourceReader,
): Promise<void> {
  if (previous && previous.spec.service !== spec.service) {
    refuse(
      'spec.service',
      `request "${metadata.name}" is for ${previous.spec.service}. Make a request with another name`,
    );
  }
  if (spec.expiresAt && Date.parse(spec.expiresAt) <= Date.now())
    refuse('spec.expiresAt', 'is in the past');

  const { project: name = '' } = metadata;
  const project = await requireResource(resources, projectKind, { name }, 'metadata.project');
  const { set, offer } = await findOffer(spec, resources);
  for (const [index, cluster] of spec.clusters.entries()) {
    const field = `spec.clusters[${index}]`;
    if (!project.spec.clusters.some(each => each.name === cluster))
      refuse(field, `project "${name}" is not on ${cluster}`);
    if (!set) refuse(field, `${cluster} is in no cluster set, so it cannot call other clusters`);
    if (!set.spec.clusters.includes(cluster))
      refuse(field, `${cluster} is not in cluster set "${set.metadata.name}"`);
  }
  if (!set) return;
  const unenforceable = whyNoProjects(set);
  if (unenforceable) refuse('spec.clusters', unenforceable);
  // Asking for less is never refused.
  if (!offer && !previous)
    refuse('spec.service', `${spec.service} is not exported in cluster set "${set.metadata.name}"`);

  const twin = (await resources.list(accessRequestKind, { project: name })).find(
    other =>
      other.metadata.name !== metadata.name &&
      other.spec.service === spec.service &&
      other.spec.clusters.some(cluster => set.spec.clusters.includes(cluster)),
  );
  if (twin)
    refuse('spec.service', `request "${twin.metadata.name}" is for it already. Change that one`);
}
