import { Cluster, ClusterSet, networkOf, refuse } from '@atoll/backstage-plugin-atoll-common';
import { cidrsOverlap, freeCidr } from '@atoll/broker';

const POOLS = {
  /** Shared address space: sites rarely route it, where they do route the private ranges. */
  podCidrs: ['100.64.0.0/10'],
  /** EKS takes only private ranges. These contain the defaults of kubeadm and EKS, which sites keep clear of. */
  serviceCidrs: ['10.96.0.0/12', '172.20.0.0/14'],
};
const SIZES = { podCidrs: 2 ** 16, serviceCidrs: 2 ** 12 };
const FIELDS = ['podCidrs', 'serviceCidrs'] as const;

export type Ranges = Record<(typeof FIELDS)[number], string[]>;

interface Surroundings {
  name: string;
  clusters: Cluster[];
  sets: ClusterSet[];
}

const rangesOf = (cluster: Cluster) => Object.values(networkOf(cluster)).flat();
const addressesOf = (cluster: Cluster) => [
  ...rangesOf(cluster),
  ...(cluster.status.dataplane?.nodeAddresses ?? []).map(each => `${each}/32`),
];

/** The set that it asks for, and the clusters that are in it or on their way. */
function neighbours({ provision }: Cluster['spec'], { name, clusters, sets }: Surroundings) {
  const asked = provision?.clusterSet;
  const set = sets.find(each => each.metadata.name === asked);
  const others = clusters.filter(each => each.metadata.name !== name);
  const members = others.filter(
    ({ metadata, spec, status }) =>
      set?.spec.clusters.includes(metadata.name) ||
      (asked && spec.provision?.clusterSet === asked && status.joinedSet !== asked),
  );
  return { set, others, members };
}

/** Fills in what the spec leaves out. It keeps clear of all clusters while there is room, and else of its set. */
export function chooseRanges(spec: Cluster['spec'], surroundings: Surroundings): Ranges {
  const { set, others, members } = neighbours(spec, surroundings);
  const ranges = {
    podCidrs: spec.network?.podCidrs ?? [],
    serviceCidrs: spec.network?.serviceCidrs ?? [],
  };
  const pool = set?.spec.globalPool ? [set.spec.globalPool] : [];
  for (const field of FIELDS) {
    if (ranges[field].length) continue;
    const clearOf = (clusters: Cluster[]) => {
      const taken = [...pool, ...Object.values(ranges).flat(), ...clusters.flatMap(addressesOf)];
      return POOLS[field].map(each => freeCidr(each, SIZES[field], taken)).find(Boolean);
    };
    const free =
      clearOf(others) ?? clearOf(members) ?? (set?.spec.globalnet ? clearOf([]) : undefined);
    ranges[field] = [
      free ??
        refuse(
          `spec.network.${field}`,
          `must be given, since its cluster set has used up ${POOLS[field].join(' and ')}`,
        ),
    ];
  }
  return ranges;
}

/** Ranges cannot change later, so one that would keep it out of its set is refused at the start. */
export function checkRanges(spec: Cluster['spec'], surroundings: Surroundings): void {
  const { podCidrs = [], serviceCidrs = [] } = spec.network ?? {};
  const shared = podCidrs.find(pods => serviceCidrs.some(services => cidrsOverlap(pods, services)));
  if (shared) refuse('spec.network.podCidrs', `${shared} overlaps its own service range`);
  const { set, members } = neighbours(spec, surroundings);
  if (!set || set.spec.globalnet) return;
  for (const field of FIELDS) {
    for (const range of spec.network?.[field] ?? []) {
      const rival = members.find(member =>
        rangesOf(member).some(each => cidrsOverlap(each, range)),
      );
      if (rival) {
        refuse(
          `spec.network.${field}`,
          `${range} overlaps a range of ${rival.metadata.name} in cluster set "${set.metadata.name}". Leave it out to get a free one`,
        );
      }
    }
  }
}
