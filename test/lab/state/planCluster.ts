import { cidrsOverlap } from '@atoll/broker';
import { z } from 'zod';
import { partOf, prefixLength } from '../network/cidr';
import { ClusterPlan, LabState, NodePlan, POD_NETWORKS } from './LabState';

export const MAX_NODES = 8;

const nameSchema = z
  .string()
  .regex(/^[a-z0-9]([a-z0-9-]{0,48}[a-z0-9])?$/, 'A name is up to 50 of a-z, 0-9 and inner "-"');
const rangeSchema = z
  .cidrv4()
  .refine(cidr => prefixLength(cidr) >= 12 && prefixLength(cidr) <= 24, 'A range is /12 to /24');

const clusterSpecSchema = z.object({
  name: nameSchema,
  podCidr: rangeSchema.optional(),
  serviceCidr: rangeSchema.optional(),
  /** Of the control plane, if not the usual one. */
  version: z
    .string()
    .regex(/^[\d.]+$/)
    .optional(),
  kubeProxy: z.enum(['iptables', 'nftables']).default('iptables'),
  network: z.enum(POD_NETWORKS).default('bridge'),
  /** The path of an AdmissionConfiguration for the API server. */
  admissionConfig: z.string().optional(),
  apiOnly: z.boolean().optional(),
  nodes: z
    .array(z.object({ name: nameSchema, gateway: z.boolean().optional() }))
    .max(MAX_NODES, `The lab gives a cluster up to ${MAX_NODES} nodes`)
    .refine(nodes => new Set(nodes.map(node => node.name)).size === nodes.length, 'Names repeat')
    .optional(),
});

/** Without `nodes` or `apiOnly`, a cluster of the full lab has one node, a gateway. */
export type ClusterSpec = z.input<typeof clusterSpecSchema>;

/** Gives a cluster its ranges and addresses, or the plan that it already has. */
export function planCluster(input: ClusterSpec, state: LabState, apiPort: number): ClusterPlan {
  // Nodes are named after their cluster, and would repeat its fault.
  const isMisnamed = !nameSchema.safeParse(input.name).success;
  const parsed = clusterSpecSchema.safeParse(isMisnamed ? { name: input.name } : input);
  if (!parsed.success) throw new Error(`Invalid cluster:\n${z.prettifyError(parsed.error)}`);
  const spec = parsed.data;
  const nodes = wantedNodes(spec, state);

  const existing = state.clusters.find(cluster => cluster.name === spec.name);
  if (existing) {
    if (fulfils(existing, { ...spec, nodes })) return existing;
    throw new Error(`${spec.name} exists with other settings. Remove it, or start with --reset.`);
  }

  const taken = state.clusters.flatMap(cluster => [cluster.podCidr, cluster.serviceCidr]);
  const podCidr = spec.podCidr ?? freeRange(20, [...taken, spec.serviceCidr]);
  const serviceCidr = spec.serviceCidr ?? freeRange(120, [...taken, podCidr]);
  if (cidrsOverlap(podCidr, serviceCidr)) throw new Error(`${podCidr} overlaps ${serviceCidr}`);
  if (spec.network !== 'bridge' && prefixLength(podCidr) > 21)
    throw new Error(`The network ${spec.network} needs a pod range of /21 or larger`);
  const subnet = state.link?.subnet;
  if (subnet && [podCidr, serviceCidr].some(range => cidrsOverlap(range, subnet))) {
    throw new Error(`The ranges of ${spec.name} overlap the lab's own subnet, ${subnet}`);
  }

  const takeSlot = slotDispenser(state);
  return {
    name: spec.name,
    podCidr,
    serviceCidr,
    slot: takeSlot(),
    apiPort,
    version: spec.version,
    kubeProxy: spec.kubeProxy,
    network: spec.network,
    admissionConfig: spec.admissionConfig,
    nodes: nodes.map((node, index) => ({
      ...node,
      slot: takeSlot(),
      podCidr: partOf(podCidr, index, nodes.length),
    })),
  };
}

export type NodeSpec = Pick<NodePlan, 'name' | 'version' | 'labels'>;

/** A place for a node that comes after its cluster's start. */
export function planNode(
  spec: NodeSpec,
  { name, podCidr, nodes }: ClusterPlan,
  state: LabState,
): NodePlan {
  if (state.mode !== 'full') throw new Error('Nodes need the full lab, which needs root');
  const parts = Array.from({ length: MAX_NODES }, (_, index) => partOf(podCidr, index, MAX_NODES));
  const free = parts.find(part => !nodes.some(node => cidrsOverlap(node.podCidr, part)));
  if (!free)
    throw new Error(`${name} has ${MAX_NODES} nodes, which is all that the lab gives a cluster`);
  return { ...spec, gateway: false, slot: slotDispenser(state)(), podCidr: free };
}

function wantedNodes(spec: ClusterSpec, { mode }: LabState) {
  if (spec.apiOnly || mode !== 'full') return [];
  const nodes = spec.nodes ?? [{ name: `${spec.name}-gateway-1`, gateway: true }];
  return nodes.map(({ name, gateway = false }) => ({ name, gateway }));
}

function fulfils(plan: ClusterPlan, spec: ClusterSpec): boolean {
  const describe = (nodes: ClusterSpec['nodes'] = []) =>
    nodes.map(node => `${node.name}:${node.gateway}`).join();
  return (
    (spec.podCidr ?? plan.podCidr) === plan.podCidr &&
    (spec.serviceCidr ?? plan.serviceCidr) === plan.serviceCidr &&
    spec.network === plan.network &&
    describe(spec.nodes) === describe(plan.nodes)
  );
}

function freeRange(firstOctet: number, taken: (string | undefined)[]): string {
  for (let octet = firstOctet; octet < 256; octet++) {
    const range = `10.${octet}.0.0/16`;
    if (!taken.some(other => other && cidrsOverlap(other, range))) return range;
  }
  throw new Error('The lab has no free range left');
}

function slotDispenser({ clusters }: LabState): () => number {
  const machines = clusters.flatMap(cluster => [cluster, ...cluster.nodes]);
  const taken = new Set(machines.map(machine => machine.slot));
  let slot = 9;
  return () => {
    do slot++;
    while (taken.has(slot));
    if (slot > 254) throw new Error('The lab has no free address left');
    return slot;
  };
}
