import { Cluster, clusterKind, refuse } from '@atoll/backstage-plugin-atoll-common';
import {
  AdmissionCheck,
  findGlobalCluster,
  refuseSharedEntity,
} from '@atoll/backstage-plugin-atoll-node';
import { ConflictError } from '@backstage/errors';

/** The cluster is known under another name, or the name is another cluster's. */
export class IdentityConflict extends ConflictError {
  constructor(
    message: string,
    readonly remedy: string,
  ) {
    super(message);
  }
}

const byIdentity = ({ status }: Cluster) => (status.identity ? [status.identity] : []);

function whoIsResponsible({ metadata, spec, status }: Cluster): string {
  const who = spec.owner ? `Its owner, ${spec.owner},` : 'The team that runs it';
  const how =
    status.distribution && status.distribution !== 'Kubernetes'
      ? `, through ${status.distribution}`
      : '';
  return `${metadata.name} is a ${spec.role} cluster, which Atoll does not scale or upgrade. ${who} is responsible for that${how}`;
}

export const admitCluster: AdmissionCheck<Cluster['spec'], Cluster['status']> = async (
  { input, previous, verified },
  resources,
) => {
  const { metadata, spec } = input;
  if (previous && spec.provision && previous.spec.role !== 'workload') {
    refuse('spec.provision', whoIsResponsible(previous));
  }
  if (previous && previous.spec.role !== spec.role) {
    refuse('spec.role', `cannot change from ${previous.spec.role}. Remove the cluster first`);
  }
  if (!previous && !verified) {
    refuse(
      'spec.role',
      `a ${spec.role} cluster is added with "atollctl import" or "atollctl register"`,
    );
  }
  await refuseSharedEntity(resources, clusterKind, input, 'resource');

  const identity = verified?.identity;
  const alike = await resources.list(clusterKind, {
    indexBy: byIdentity,
    keys: identity ? [identity] : [],
  });
  const twin = alike.find(other => other.metadata.name !== metadata.name);
  if (twin) {
    const { name } = twin.metadata;
    throw new IdentityConflict(
      `This cluster is already here, as "${name}"`,
      `Use the name ${name}, or remove that first`,
    );
  }
  if (identity && (previous?.status.identity ?? identity) !== identity) {
    throw new IdentityConflict(
      `The name "${metadata.name}" belongs to a different cluster`,
      'Choose another name. If it was rebuilt, add --replace to put the new one in its place',
    );
  }
  const global = await findGlobalCluster(resources);
  if (global && spec.role === 'global' && global.metadata.name !== metadata.name) {
    throw new ConflictError(`There is one global cluster, and it is "${global.metadata.name}"`);
  }
};
