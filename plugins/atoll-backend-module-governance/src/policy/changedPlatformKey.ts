import { ProjectNamespace } from '@atoll/backstage-plugin-atoll-common';

/**
 * On a namespace, these choose its nodes, addresses, cloud roles or security context, exempt it from
 * admission, or put it into another tool's project. A domain stands for those below it too.
 */
const PLATFORM_KEYS = [
  ...['kubernetes.io', 'k8s.io', 'x-k8s.io', 'openshift.io', 'cattle.io', 'clastix.io'],
  ...['gatekeeper.sh', 'kyverno.io', 'sigstore.dev', 'admissions.enforcer', 'control-plane'],
  ...['projectcalico.org', 'cilium.io', 'ovn.org', 'argoproj.io'],
  ...['amazonaws.com', 'k8s.aws', 'azure.com', 'cloud.google.com', 'gke.io'],
];

type Marks = Pick<ProjectNamespace['spec'], 'labels' | 'annotations'>;

function isPlatformKey(key: string, more: string[]): boolean {
  const [domain = ''] = key.split('/');
  const known = domain === 'app.kubernetes.io' ? [] : PLATFORM_KEYS;
  return [...known, ...more].some(each => each === key || `.${domain}`.endsWith(`.${each}`));
}

/** A label or annotation that only platform admins may set, change or remove, and that differs. */
export function changedPlatformKey(before: Marks, after: Marks, more: string[]) {
  return (['labels', 'annotations'] as const)
    .flatMap(side =>
      Object.keys({ ...before[side], ...after[side] }).filter(
        key => before[side]?.[key] !== after[side]?.[key],
      ),
    )
    .find(key => isPlatformKey(key, more));
}
