import { Cluster, clusterKind, refuse } from '@atoll/backstage-plugin-atoll-common';
import { AdmissionCheck } from '@atoll/backstage-plugin-atoll-node';
import { ConflictError } from '@backstage/errors';

export const admitCluster: AdmissionCheck<Cluster['spec'], Cluster['status']> = async (
  { input: { metadata, spec }, previous, verified },
  resources,
) => {
  if (spec.role === 'workload') {
    refuse('spec.role', 'this hub cannot create clusters. Import an existing one instead');
  }
  if (spec.provision) {
    refuse('spec.provision', 'Atoll does not scale or upgrade a cluster that it did not create');
  }
  if (previous && previous.spec.role !== spec.role) {
    refuse('spec.role', `cannot change from ${previous.spec.role}. Remove the cluster first`);
  }
  if (!verified) {
    if (previous) return;
    refuse('spec.role', `a ${spec.role} cluster is added with "atollctl import ${metadata.name}"`);
  }

  if (previous && previous.status.identity !== verified.identity) {
    throw new ConflictError(`The name "${metadata.name}" belongs to a different cluster`);
  }
  const others = (await resources.list(clusterKind)).filter(c => c.metadata.name !== metadata.name);
  const twin = others.find(other => other.status.identity === verified.identity);
  if (twin) throw new ConflictError(`This cluster is already here, as "${twin.metadata.name}"`);
  const global = others.find(other => other.spec.role === 'global');
  if (global && spec.role === 'global') {
    throw new ConflictError(`There is one global cluster, and it is "${global.metadata.name}"`);
  }
};
