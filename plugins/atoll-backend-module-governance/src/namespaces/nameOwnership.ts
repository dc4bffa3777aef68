import { ClusterSet, ProjectNamespace } from '@atoll/backstage-plugin-atoll-common';

type Claim = Pick<ProjectNamespace, 'spec'> & { metadata: { name: string; project?: string } };
type Membership = Pick<ClusterSet['spec'], 'clusters'> & { name: string };

const RESERVED = /^(default$|kube-|atoll-|openshift($|-))/;

export const isSystemNamespace = (
  name: string,
  { platformNamespaces }: { platformNamespaces: string[] },
) => RESERVED.test(name) || platformNamespaces.includes(name);

/** Where a name must mean one namespace: a whole cluster set, or a cluster that is in none. */
function scopesOf({ spec }: Claim, sets: Membership[]): Set<string> {
  return new Set(
    spec.clusters.map(({ name }) => {
      const set = sets.find(({ clusters }) => clusters.includes(name));
      return set ? `cluster set "${set.name}"` : `cluster "${name}"`;
    }),
  );
}

/** The first name that two projects claim in one place. `first` is the earlier of the claims. */
export function findNameClash(claims: Claim[], sets: Membership[]) {
  const owners = new Map<string, Claim>();
  for (const second of claims) {
    for (const scope of scopesOf(second, sets)) {
      const key = `${second.metadata.name} ${scope}`;
      const first = owners.get(key);
      if (first && first.metadata.project !== second.metadata.project) {
        return { scope, first: first.metadata, second: second.metadata };
      }
      owners.set(key, second);
    }
  }
  return undefined;
}
