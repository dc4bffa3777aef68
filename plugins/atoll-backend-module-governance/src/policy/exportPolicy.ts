import { ClusterSet, PROJECT_LABEL } from '@atoll/backstage-plugin-atoll-common';
import { routedCidr } from '@atoll/broker';
import { Manifest } from '@atoll/kube';

export interface Export {
  /** Unique in its namespace. */
  name: string;
  selector: Record<string, string>;
  ports: { protocol?: string; port: number; targetPort?: number | string }[];
  /** Missing means every member. */
  consumers?: string[];
  /** Missing means every team. */
  projects?: string[];
}

/** Lets the pods of an export's consumers through isolation, to its pods and ports alone. Other members tell their own pods apart. */
export function exportPolicy(
  { name, selector, ports, consumers, projects }: Export,
  { namespace, cluster, set }: { namespace: string; cluster: string; set: ClusterSet },
): Manifest[] {
  const from = (set.status.ranges ?? [])
    .filter(member => consumers?.includes(member.cluster) ?? true)
    .flatMap((member): object[] =>
      member.cluster === cluster
        ? (projects?.map(each => ({ matchLabels: { [PROJECT_LABEL]: each } })) ?? [{}]).map(
            namespaceSelector => ({ namespaceSelector }),
          )
        : member.podCidrs.map(cidr => ({
            ipBlock: { cidr: routedCidr(member, cidr) },
          })),
    );
  // To Kubernetes, an empty list of any of these means everything.
  if (!from.length || !ports.length || !Object.keys(selector).length) return [];
  const targets = ports.map(each => ({
    protocol: each.protocol ?? 'TCP',
    port: each.targetPort ?? each.port,
  }));
  return [
    {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'NetworkPolicy',
      metadata: { namespace, name: `atoll-export-${name}` },
      spec: {
        podSelector: { matchLabels: selector },
        policyTypes: ['Ingress'],
        ingress: [{ from, ports: targets }],
      },
    },
  ];
}
