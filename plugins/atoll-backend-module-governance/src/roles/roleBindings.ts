import { Cluster, Project, PROJECT_ROLES, ProjectRole } from '@atoll/backstage-plugin-atoll-common';
import { Manifest, RoleBinding, Subject } from '@atoll/kube';
import { fillName } from './fillName';

const RBAC = 'rbac.authorization.k8s.io';

export interface Grantees {
  members: Project['spec']['members'];
  signIn: Cluster['spec']['signIn'];
  clusterRoles: Record<ProjectRole, string>;
}

/** A `service:` caller of the portal is nobody on a cluster. */
export function subjectsOf(
  ref: string,
  { userName = '{ref}', groupName = '{ref}' }: Grantees['signIn'] = {},
): Subject[] {
  if (ref.startsWith('user:'))
    return [{ apiGroup: RBAC, kind: 'User', name: fillName(userName, ref) }];
  if (ref.startsWith('group:'))
    return [{ apiGroup: RBAC, kind: 'Group', name: fillName(groupName, ref) }];
  if (!ref.startsWith('serviceaccount:')) return [];
  return [
    {
      kind: 'ServiceAccount',
      namespace: fillName('{namespace}', ref),
      name: fillName('{name}', ref),
    },
  ];
}

export function roleBindings(
  namespace: string,
  { members, signIn, clusterRoles }: Grantees,
): (Manifest & RoleBinding)[] {
  return PROJECT_ROLES.flatMap(role => {
    const refs = new Set(members.flatMap(member => (member.role === role ? member.ref : [])));
    const subjects = [...refs].flatMap(ref => subjectsOf(ref, signIn));
    if (!subjects.length) return [];
    return {
      apiVersion: `${RBAC}/v1`,
      kind: 'RoleBinding',
      // A binding's role cannot change, so another role makes another name.
      metadata: { namespace, name: `atoll:${role}:${clusterRoles[role]}` },
      roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: clusterRoles[role] },
      subjects,
    };
  });
}
