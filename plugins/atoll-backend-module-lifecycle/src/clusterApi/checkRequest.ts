import { refuse } from '@atoll/backstage-plugin-atoll-common';
import { ClusterProvider, ClusterRequest } from '@atoll/backstage-plugin-atoll-node';
import { cidrsOverlap } from '@atoll/broker';
import { dryRun } from '../engines/engineObjects';
import { checkOneMinor } from '../workloads/changeRules';
import { checkAdoption, requireAdoptable } from './adoption';
import { changeWarnings } from './changeWarnings';
import { checkEtcdQuorum } from './checkEtcdQuorum';
import { checkVariables } from './checkVariables';
import { CapiClass, CapiCluster, capiTypes, ENGINE } from './clusterApiTypes';
import { clusterManifest } from './clusterManifest';
import { describeClass } from './describeClass';
import { findClass, readClasses } from './readClasses';

const HOSTED_ONLY = [
  'managementCluster',
  'dataStore',
  'serviceType',
  'address',
  'port',
  'serviceAnnotations',
  'certSANs',
  'cgroupDriver',
] as const;
const PRIVATE_RANGES = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16'];

const bitsOf = (cidr: string) => Number(cidr.split('/')[1]);

/** Cluster API takes any range. EKS would then never make the cluster, and the range cannot change. */
function checkEksRange({ spec }: CapiClass, [range]: string[]): void {
  if (!range || spec.controlPlane?.templateRef?.kind !== 'AWSManagedControlPlaneTemplate') return;
  const bits = bitsOf(range);
  const isPrivate = PRIVATE_RANGES.some(each => cidrsOverlap(each, range) && bitsOf(each) <= bits);
  if (!isPrivate || bits < 12 || bits > 24)
    refuse(
      'spec.network.serviceCidrs',
      `must be a /12 to /24 within ${PRIVATE_RANGES.join(', ')} on EKS`,
    );
}

/** A class that is not given a namespace stays in the one that it was in. */
export const classNamespaceOf = ({ provision }: ClusterRequest, own?: string, live?: CapiCluster) =>
  provision.classNamespace ?? live?.spec.topology?.classRef.namespace ?? own;

export const checkRequest: ClusterProvider['check'] = async (request, previous, context) => {
  const { name, provision } = request;
  if (provision.controlPlane?.type === 'hosted')
    refuse('spec.provision.provider', 'makes no hosted control planes. Leave it out');
  const misplaced = HOSTED_ONLY.find(field => provision.controlPlane?.[field] !== undefined);
  if (misplaced) refuse(`spec.provision.controlPlane.${misplaced}`, 'needs type: hosted');

  const { host, client, classes } = await readClasses(context);
  const namespace =
    previous?.status.placement?.namespace ??
    provision.adopt?.namespace ??
    findClass(classes, provision.class, provision.classNamespace).metadata.namespace;
  const live = await client.get(capiTypes.cluster, { namespace, name });
  const adopted =
    !previous && provision.adopt ? requireAdoptable(`${namespace}/${name}`, live) : undefined;
  if (live && !previous && !adopted) {
    refuse(
      'metadata.name',
      `${ENGINE} has a cluster ${namespace}/${name} already. Take it over with "atollctl adopt ${name}", or choose another name`,
    );
  }

  const capiClass = findClass(classes, provision.class, classNamespaceOf(request, namespace, live));
  const offered = describeClass(capiClass);
  const { versions, infrastructure, machinesVariable } = offered.spec;
  if (offered.problem)
    refuse('spec.provision.class', `${offered.name} cannot be used. ${offered.problem}`);
  const was = previous?.status.placement?.infrastructure ?? infrastructure;
  if (was !== infrastructure && provision.class !== previous?.spec.provision?.class)
    refuse('spec.provision.class', `must be marked ${was}, as the cluster's own is`);
  if (!versions) checkOneMinor(previous, provision.version);
  else if (
    ![...versions, previous?.spec.provision?.version, adopted?.spec.topology?.version].includes(
      provision.version,
    )
  )
    refuse('spec.provision.version', `the class ${offered.name} offers ${versions.join(', ')}`);
  const isOthers = adopted ?? previous?.status.placement?.adoptedUid;
  checkVariables(
    offered,
    provision.variables,
    isOthers ? live?.spec.topology?.variables?.map(each => each.name) : [],
  );
  if (!adopted) await checkEtcdQuorum(client, capiClass, provision.controlPlane?.replicas);
  if (!previous) checkEksRange(capiClass, request.serviceCidrs);

  const result = await dryRun<CapiCluster>(
    client,
    ENGINE,
    clusterManifest(request, namespace, capiClass, live),
    Boolean(adopted),
  );
  return {
    ...{ infrastructure, machinesVariable, managementCluster: host, namespace },
    adoptedUid: adopted?.metadata.uid,
    warnings: adopted
      ? checkAdoption(request, adopted, result)
      : changeWarnings(request, previous, capiClass, live),
  };
};
