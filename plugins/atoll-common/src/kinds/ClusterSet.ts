import { z } from 'zod';
import { imageReference } from '../clusters/images';
import { clusterNames, dnsLabel, text, userOrGroupRef } from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';
import { chartVersion, releaseSchema } from './ExtensionInstall';

const agents = z.strictObject({ version: chartVersion, image: imageReference });

export const clusterSetKind = defineKind({
  kind: 'ClusterSet',
  plural: 'clustersets',
  scope: 'hub',
  // The broker's namespace is named `atoll-broker-<name>`.
  name: dnsLabel(50),
  spec: z.strictObject({
    clusters: clusterNames,
    exports: z.enum(['approval', 'open']).default('approval'),
    network: z.enum(['flat', 'exports-only'], {
      error: 'must be flat or exports-only. It has no default, since it decides what is exposed',
    }),
    cable: z.enum(['wireguard', 'ipsec', 'vxlan', 'none']).default('wireguard'),
    globalnet: z.boolean().default(false),
    /** Where Globalnet's ranges come from. Default: 242.0.0.0/8. */
    globalPool: z.cidrv4({ error: 'must be an IPv4 range, such as 242.0.0.0/8' }).optional(),
    /** The chart and image to upgrade the members to. Default: those that they have. */
    agents: agents
      .extend(releaseSchema.pick({ rollBackAfterSeconds: true }).shape)
      .partial()
      .optional(),
    /** Who decides its export requests. Default: the platform admins. */
    approvers: z
      .array(userOrGroupRef)
      .min(1, 'must not be empty. Leave it out for the platform admins')
      .max(100)
      .optional(),
    owner: userOrGroupRef.optional(),
    description: text(1000).optional(),
  }),
  status: z.object({
    /** What all members last ran together. A newer hub changes nothing of it. */
    agents,
    /** What this hub came with. */
    newestAgents: agents,
    brokerNamespace: z.string(),
    /** The UID of that namespace, once the hub had written all its records there. */
    brokerEpoch: z.string(),
    /** When the members' broker tokens were last replaced. */
    tokensIssuedAt: z.string(),
    /** When the gateways were last told to make new keys. */
    keysIssuedAt: z.string(),
    /** Of each cluster that has joined. What was allocated to it stays for as long as it does. */
    ranges: z.array(
      z.object({
        cluster: z.string(),
        podCidrs: z.array(z.string()),
        serviceCidrs: z.array(z.string()),
        /** Service ranges that stay inside the cluster. */
        unroutedCidrs: z.array(z.string()).optional(),
        /** Machines in its pod ranges that are reached outside the tunnels. */
        hosts: z.array(z.string()).optional(),
        probeCidr: z.string().optional(),
        /** With Globalnet: what other members call each of its ranges. */
        globalCidrs: z.array(z.object({ local: z.string(), global: z.string() })).optional(),
      }),
    ),
    members: z.array(
      z.object({
        name: z.string(),
        ready: z.boolean(),
        message: z.string(),
        /** Its agents cannot tell projects apart, so grants that name projects do nothing there. */
        predatesProjects: z.boolean().optional(),
        /** What is known to break calls there. */
        faults: z
          .object({
            dns: z.string().optional(),
            nodes: z.string().optional(),
            /** The members that it has no tunnel to. */
            tunnels: z.array(z.string()).optional(),
          })
          .optional(),
      }),
    ),
    /** Grants in force that the database lacks, as after a restore. */
    strayGrants: z.array(
      z.object({
        name: z.string(),
        namespace: z.string(),
        service: z.string(),
        noticedAt: z.string(),
      }),
    ),
  }),
  summarize: ({ spec: { clusters, exports, network, cable } }) => ({
    clusters,
    exports,
    network,
    cable,
  }),
});

export type ClusterSet = ResourceOf<typeof clusterSetKind>;

export function setOfCluster(sets: ClusterSet[], cluster: string): ClusterSet | undefined {
  return sets.find(set => set.spec.clusters.includes(cluster));
}

/** Whether a grant there can admit some projects and not others. */
export const admitsByProject = (set?: ClusterSet) =>
  set?.spec.network === 'exports-only' && set.spec.exports === 'approval';
