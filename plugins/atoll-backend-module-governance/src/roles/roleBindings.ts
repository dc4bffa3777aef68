import { Cluster, Project, PROJECT_ROLES, ProjectRole } from '@atoll/backstage-plugin-atoll-common';
import { subjectsOf } from '@atoll/backstage-plugin-atoll-node';
import { Manifest, RoleBinding } from '@atoll/kube';

const RBAC = 'rbac.authorization.k8s.io';

export interface Grantees {
  members: Project['spec']['members'];
  signIn: Cluster['spec']['signIn'];
  clusterRoles: Record<ProjectRole, string>;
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
