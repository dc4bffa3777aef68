import { ClusterSet } from '@atoll/backstage-plugin-atoll-common';
import {
  BROKER_NAMESPACE_PREFIX,
  brokerTypes,
  MemberSpec,
  POLICY_NAME,
  toRecord,
} from '@atoll/broker';
import { builtinTypes, KubeObject, Manifest } from '@atoll/kube';

const RBAC = 'rbac.authorization.k8s.io';

export const brokerNamespaceOf = (set: string) => `${BROKER_NAMESPACE_PREFIX}${set}`;

/** Of a member's service account and its binding. The broker's policy relies on it. */
export const memberAccountName = (cluster: string) => `member-${cluster}`;

export const grantRecordName = ({ project, name }: { project?: string; name: string }) =>
  `${project}.${name}`;

function memberAccount(namespace: string, cluster: string): Manifest[] {
  const metadata = { namespace, name: memberAccountName(cluster) };
  return [
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata },
    {
      apiVersion: `${RBAC}/v1`,
      kind: 'RoleBinding',
      metadata,
      roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: 'atoll-broker-member' },
      subjects: [{ kind: 'ServiceAccount', ...metadata }],
    },
  ];
}

/** A set's broker: who is a member, with which ranges, and an account for each. */
export function brokerObjects(
  { metadata, spec, status }: ClusterSet,
  members: MemberSpec[],
  epoch?: string,
): KubeObject[] {
  const namespace = brokerNamespaceOf(metadata.name);
  const labels = { 'atoll.dev/cluster-set': metadata.name };
  const { exports, network, cable } = spec;
  const policy = { exports, network, cable, keyRevision: status.keysIssuedAt, epoch };
  return [
    { ...builtinTypes.namespace, metadata: { name: namespace, labels } },
    ...members.map(each => toRecord(brokerTypes.member, { namespace, name: each.cluster }, each)),
    toRecord(brokerTypes.policy, { namespace, name: POLICY_NAME }, policy),
    ...spec.clusters.flatMap(cluster => memberAccount(namespace, cluster)),
  ];
}
