import {
  membersOf,
  Project,
  PROJECT_LABEL,
  PROJECT_ROLES,
  ProjectRole,
  Quota,
} from '@atoll/backstage-plugin-atoll-common';
import { WantedObject } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, Manifest } from '@atoll/kube';
import { amountOf, formatAmount } from '../quota/budget';
import { containerDefaults } from './containerDefaults';

const RBAC = 'rbac.authorization.k8s.io';

function quotaObjects(namespace: string, quota: Quota): Manifest[] {
  const metadata = { namespace, name: 'atoll' };
  const defaults = containerDefaults(quota);
  // Spelt as the server stores it, so that an unchanged quota compares as unchanged.
  const hard = Object.entries(quota).map(([key, each]) => [key, formatAmount(key, amountOf(each))]);
  const limitRange = { apiVersion: 'v1', kind: 'LimitRange', metadata };
  return [
    ...(defaults
      ? [{ ...limitRange, spec: { limits: [{ type: 'Container', ...defaults }] } }]
      : []),
    ...(hard.length
      ? [
          {
            ...builtinTypes.resourceQuota,
            metadata,
            spec: { hard: Object.fromEntries(hard) as Quota },
          },
        ]
      : []),
  ];
}

function roleBindings(
  namespace: string,
  project: Project,
  clusterRoles: Record<ProjectRole, string>,
): Manifest[] {
  return PROJECT_ROLES.flatMap(role => {
    const refs = membersOf(project).flatMap(member => (member.role === role ? member.ref : []));
    if (!refs.length) return [];
    return {
      apiVersion: `${RBAC}/v1`,
      kind: 'RoleBinding',
      // A binding's role cannot change, so another role makes another name.
      metadata: { namespace, name: `atoll:${role}:${clusterRoles[role]}` },
      roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: clusterRoles[role] },
      subjects: [...new Set(refs)].map(ref => ({
        apiGroup: RBAC,
        kind: ref.startsWith('group:') ? 'Group' : 'User',
        name: ref,
      })),
    };
  });
}

/** All that a project's namespace is on one cluster. The limits come before the right to use it. */
export function namespaceObjects(
  name: string,
  project: Project,
  quota: Quota,
  clusterRoles: Record<ProjectRole, string>,
): WantedObject[] {
  const labels = {
    [PROJECT_LABEL]: project.metadata.name,
    'pod-security.kubernetes.io/enforce': 'baseline',
  };
  const contents = [...quotaObjects(name, quota), ...roleBindings(name, project, clusterRoles)];
  return [
    {
      manifest: { ...builtinTypes.namespace, metadata: { name, labels } },
      holdsData: true,
      outlastsAtoll: true,
    },
    ...contents.map(manifest => ({ manifest, outlastsAtoll: true })),
  ];
}
