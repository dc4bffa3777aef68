import { z } from 'zod';
import { imagesSchema } from '../clusters/images';
import { placementSchema, provisionSchema, stepSchema } from '../clusters/provision';
import {
  dnsLabel,
  entityRefTo,
  labelValue,
  objectAnnotations,
  qualifiedKey,
  text,
  userOrGroupRef,
} from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';

const cidrs = z.array(z.cidrv4({ error: 'must be an IPv4 range, such as 10.42.0.0/16' })).max(256);

const network = z.strictObject({ podCidrs: cidrs.optional(), serviceCidrs: cidrs.optional() });

const link = z.strictObject({
  title: text(100),
  url: z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' }).max(2048),
});

const nameTemplate = text(253).refine(
  template =>
    /\{(ref|name)\}/.test(template) &&
    !/[{}]/.test(template.replace(/\{(ref|namespace|name)\}/g, '')),
  'must hold {name} or {ref}, and may hold {namespace}, such as "oidc:{name}"',
);

/** How people sign in to the cluster itself. */
const signIn = z.strictObject({
  /** What the cluster calls a catalog user, and a group. Default: `{ref}`. */
  userName: nameTemplate.optional(),
  groupName: nameTemplate.optional(),
  /** For members' kubeconfigs. Default: the address that the hub dials. */
  server: z.url({ protocol: /^https$/, error: 'must be an https:// address' }).optional(),
  /** The login program for those kubeconfigs. Every member sees it, so it must hold no secret. */
  exec: z
    .strictObject({ command: text(1000), args: z.array(text(1000)).max(50).optional() })
    .optional(),
});

const connection = z.object({
  cluster: z.string(),
  state: z.enum(['Connected', 'Connecting', 'Down', 'NoGateway', 'BothBehindNat']),
  gateway: z.string().optional(),
  endpoint: z.string().optional(),
  /** The third member that passes the tunnel's encrypted packets on. */
  relay: z.string().optional(),
  mtu: z.int().optional(),
});

export const clusterRole = z.enum(['global', 'workload', 'third-party']);

export const clusterKind = defineKind({
  kind: 'Cluster',
  plural: 'clusters',
  scope: 'hub',
  name: dnsLabel(),
  spec: z.strictObject({
    role: clusterRole,
    owner: userOrGroupRef.optional(),
    description: text(1000).optional(),
    links: z.array(link).max(20).optional(),
    /** A catalog entity that stands for the cluster, in place of a new one. */
    entityRef: entityRefTo('resource').optional(),
    signIn: signIn.optional(),
    /** Overrides the detected ranges. A workload cluster is made with them. */
    network: network.optional(),
    mesh: z
      .strictObject({
        /** How `clusterset.local` gets into the cluster's DNS. Default: `auto`. */
        dns: z
          .enum(['auto', 'corefile', 'coredns-custom', 'kube-dns', 'rke2', 'openshift', 'manual'])
          .optional(),
        /** Parts of its ranges that other members must not route to it, such as its nodes' subnet. */
        excludeCidrs: cidrs.optional(),
        /** Lets it join although `status.dataplane.obstacle` says that the mesh cannot work there. */
        allowUntested: z.boolean().optional(),
        /** Each gateway gets a LoadBalancer Service, whose address the other members dial. */
        loadBalancer: z
          .strictObject({
            annotations: objectAnnotations.optional(),
            /** The Services' `loadBalancerClass`. */
            className: qualifiedKey.optional(),
          })
          .optional(),
        /** Someone else installs the agents' chart there. */
        managedElsewhere: z.boolean().optional(),
        /** Adds a ServiceMonitor and alert rules with these labels, for the Prometheus Operator. */
        monitoring: z
          .strictObject({ labels: z.record(qualifiedKey, labelValue).optional() })
          .optional(),
      })
      .optional(),
    images: imagesSchema.optional(),
    provision: provisionSchema.optional(),
  }),
  status: z.object({
    connection: z.object({
      mode: z.enum(['imported', 'registered']),
      server: z.string().optional(),
    }),
    /** A join command that has not been used yet, and why the last try of it failed. */
    registration: z.object({
      expiresAt: z.string(),
      problem: z.string().optional(),
      /** It may be run on a new cluster, which then takes this one's place. */
      replaces: z.boolean().optional(),
    }),
    /** When Atoll's token was made. It does not expire. */
    tokenIssuedAt: z.string(),
    /** The earlier of the API server's certificate's end and its authority's. */
    certificateExpiresAt: z.string(),
    /** The UID of `kube-system`, by which one cluster under two addresses is recognised. */
    identity: z.string(),
    version: z.string(),
    distribution: z.string(),
    /** What the nodes offer to pods. */
    capacity: z.object({ cpu: z.string(), memory: z.string(), pods: z.string() }),
    nodes: z.object({ total: z.int(), ready: z.int() }),
    network,
    /** What joining a mesh depends on. A cluster without nodes has no `cni` or `kubeProxy`. */
    dataplane: z.object({
      cni: z.string().optional(),
      kubeProxy: z.string().optional(),
      /** Its pods take their addresses from the nodes' subnets. */
      sharesSubnet: z.boolean().optional(),
      /** Why the mesh cannot work there, with the setting that would make it work. */
      obstacle: z.string().optional(),
      /** Nothing there enforces NetworkPolicies. */
      ignoresPolicies: z.boolean().optional(),
      isDualStack: z.boolean(),
      nodeAddresses: z.array(z.string()),
      apiAddresses: z.array(z.string()),
    }),
    placement: placementSchema,
    /** The ranges that a workload cluster was made with. */
    allocated: network,
    progress: z.object({
      steps: z.array(stepSchema),
      /** The last version that all its machines had, and the last generation that was carried out. */
      version: z.string().optional(),
      generation: z.int().optional(),
      /** The provider has not accepted the spec, so nothing of it has begun. */
      isRefused: z.boolean().optional(),
    }),
    /** What was found to stand in the way when its last upgrade was asked for. */
    upgradeRisks: z.array(z.string()),
    /** The cluster set that it asked for and has joined. It is not made to join that again. */
    joinedSet: z.string(),
    /** What Atoll may do with it. */
    capabilities: z.array(z.enum(['projects', 'extensions', 'mesh', 'scale', 'upgrade'])),
    /** Set when a removal gives up on the cluster: what Atoll made there and could not remove. */
    leftBehind: z.array(z.string()),
    mesh: z.object({
      clusterSet: z.string(),
      /** Why its set counts it as not ready. */
      problem: z.string().optional(),
      activeGateway: z.string().optional(),
      /** The members that the active gateway has a live tunnel to. */
      connectedTo: z.array(z.string()),
      /** As the active gateway last reported them, or down if the other end says so. Their figures are in the view `tunnels`. */
      connections: z.array(connection).optional(),

      /** Where pods share the nodes' subnets: those that its agents have found since it joined. */
      subnets: z.array(z.string()).optional(),
      /** How the zone is wired, and what is wrong or must be added by hand. */
      dns: z.object({ wiring: z.string(), problem: z.string().optional() }).optional(),
    }),
  }),
  summarize: ({ spec, status }) => ({
    role: spec.role,
    connection: status.placement ? 'created' : status.connection?.mode,
    version: status.version,
    nodes: status.nodes && `${status.nodes.ready}/${status.nodes.total}`,
    set: status.mesh?.clusterSet,
    tunnelsDown: status.mesh?.connections?.filter(each => each.state !== 'Connected').length,
  }),
});

export type Cluster = ResourceOf<typeof clusterKind>;

/** A cluster's address ranges: those in its spec, else those that it was made with or that were detected. */
export function networkOf({ spec, status }: Cluster) {
  return {
    podCidrs:
      spec.network?.podCidrs ??
      status.mesh?.subnets ??
      status.allocated?.podCidrs ??
      status.network?.podCidrs ??
      [],
    serviceCidrs:
      spec.network?.serviceCidrs ??
      status.allocated?.serviceCidrs ??
      status.network?.serviceCidrs ??
      [],
  };
}
