import { Cluster } from '@atoll/backstage-plugin-atoll-common';
import { Subject } from '@atoll/kube';
import { fillName } from './fillName';

const RBAC = 'rbac.authorization.k8s.io';

/** A `service:` caller of the portal is nobody on a cluster. */
export function subjectsOf(
  ref: string,
  { userName = '{ref}', groupName = '{ref}' }: Cluster['spec']['signIn'] = {},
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
