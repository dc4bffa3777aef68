import { KubeObject, KubeType, kubeType } from '@atoll/kube';
import * as z from 'zod';
import { exportableAnnotations, exportableLabels } from './exportedMetadata';
import { label, port, portNumber } from './fields';

export const BROKER_API_VERSION = 'atoll.dev/v1alpha1';
export const POLICY_NAME = 'policy';
export const MAX_MACHINES = 512;
export const MAX_REPORTED_CALLS = 2000;
export const MAX_PREFERRED = 32;

export const reportName = (cluster: string) => `${cluster}.discovery`;
export const tunnelReportName = (cluster: string) => `${cluster}.tunnels`;

/** A record as the broker holds it. Another member wrote it, so its spec is not to be trusted. */
export interface RawRecord extends KubeObject {
  spec?: unknown;
}

export interface RecordType<Spec> extends KubeType<RawRecord> {
  readonly schema: z.ZodType<Spec>;
}

function recordType<Spec>(kind: string, schema: z.ZodType<Spec>): RecordType<Spec> {
  return { ...kubeType<RawRecord>(BROKER_API_VERSION, kind), schema };
}

const entries = z.record(z.string(), z.string());
const selector = entries.default({});
const exportedEntries = z.record(z.string(), z.string().max(2048)).meta({ maxProperties: 64 });
const nodeName = z.string().max(253);
const ports = z.array(port).max(1000);
const time = z.iso.datetime({ offset: true });
const service = { namespace: label, service: label };

/**
 * The UID of the broker's namespace. A writer sets it once all its records are in that namespace,
 * and until then a record that is missing says nothing.
 */
const epoch = z.string().max(63).optional();

const cable = z.enum(['wireguard', 'ipsec', 'vxlan']);

/** The hub writes these three. */
const policy = z.object({
  exports: z.enum(['approval', 'open']),
  /** Missing means flat. */
  network: z.enum(['flat', 'exports-only']).optional(),
  cable: z.enum([...cable.options, 'none']).optional(),
  /** When it changes, every gateway makes a new key. */
  keyRevision: z.string().optional(),
  epoch,
});

const member = z.object({
  cluster: label,
  podCidrs: z.array(z.cidrv4()),
  serviceCidrs: z.array(z.cidrv4()),
  /** Those of its Service ranges that another member had first. They stay inside the cluster. */
  unroutedCidrs: z.array(z.cidrv4()).optional(),
  /**
   * Set where its pods share a subnet with other machines. These are its nodes and API servers in
   * there, which other members go on reaching outside the tunnels.
   */
  hosts: z.array(z.ipv4()).optional(),
  /** Its gateways take their addresses inside the tunnels from here. */
  probeCidr: z.cidrv4().optional(),
  /** With Globalnet: what other members call each of its ranges. */
  globalCidrs: z.array(z.object({ local: z.cidrv4(), global: z.cidrv4() })).optional(),
});

const grant = z.object({
  ...service,
  sources: z.array(z.object({ cluster: label, ports, selector })),
  /** Missing means every member. */
  consumers: z.array(label).optional(),
  /**
   * Set when only some projects may call. `consumers` is then empty, so that an agent that does not
   * know this field admits nobody.
   */
  only: z
    .object({
      projects: z.array(label),
      consumers: z.array(label).optional(),
      /** The one project's request that the grant comes from. */
      accessRequest: label.optional(),
    })
    .optional(),
  expiresAt: time.optional(),
});

/** Each member writes these six about itself. */
const gateway = z.object({
  cluster: label,
  node: nodeName,
  address: z.ipv4(),
  /** Where others reach it when they cannot reach `address`. */
  publicAddress: z.ipv4().optional(),
  probeAddress: z.ipv4().optional(),
  /** The set's cable, and after it those that some tunnel has not left yet. Missing means WireGuard with `publicKey`, and VXLAN without. */
  cables: z.array(cable).min(1).max(3).optional(),
  /** Its standbys that answer, and still run another cable. The record of one that is off says nothing. */
  changingStandbys: z.array(nodeName).max(16).optional(),
  /** Of the first cable. */
  port: portNumber,
  /** For WireGuard. */
  publicKey: z
    .string()
    .regex(/^[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=$/)
    .optional(),
  /** An ECDSA key on P-256, as DER in base64. */
  ipsecKey: z
    .string()
    .regex(/^[A-Za-z0-9+/]{122}==$/)
    .optional(),
  /** Set while this gateway holds its cluster's Lease. */
  term: z.int().optional(),
  /** The members whose active gateway it has a live tunnel to. */
  connectedTo: z.array(label).default([]),
  /** Those of them that it reaches through a third member, and so cannot be a relay to. */
  relayedTo: z.array(label).optional(),
  /** Addresses in its member's shared subnet that others have called, and that are not pods'. */
  machines: z.array(z.ipv4()).max(MAX_MACHINES).optional(),
  /** It lets out no call for which a grant names projects, unless the caller's node has checked it. */
  knowsProjects: z.boolean().optional(),
});

const connection = z.object({
  cluster: label,
  state: z.enum(['Connected', 'Connecting', 'Down', 'NoGateway', 'BothBehindNat']),
  /** The remote gateway that traffic goes to, and the address at which it is reached. */
  gateway: nodeName.optional(),
  endpoint: z.string().max(64).optional(),
  /** The third member that passes the tunnel's encrypted packets on. */
  relay: label.optional(),
  roundTripMs: z.number().optional(),
  lossPercent: z.number().optional(),
  mtu: z.int().optional(),
  sentBytes: z.int(),
  receivedBytes: z.int(),
  lastHandshake: time.optional(),
});

/** What the route agents have told the active gateway. */
const nodeChecks = z.object({
  total: z.int(),
  /** Those that have not shown lately that they reach another member. It names the first few. */
  failing: z.int(),
  faults: z
    .array(z.object({ node: nodeName, state: z.enum(['Cut', 'Silent', 'Unproven']) }))
    .max(16),
  /** The subnets that the nodes are in, or give their pods addresses from. */
  subnets: z.array(z.cidrv4()).max(256),
  /** A few addresses of pods that are outside the member's ranges. */
  strays: z.array(z.ipv4()).max(16),
});

/** Apart from the gateway's record, which every other gateway watches. */
const tunnelReport = z.object({
  cluster: label,
  node: nodeName,
  connections: z.array(connection).max(4096),
  /** Packets from other members that were not admitted. */
  droppedPackets: z.int(),
  /** Other members' ranges that are not routed, and why. */
  refused: z.array(z.string().max(512)).default([]),
  nodes: nodeChecks.optional(),
});

const serviceRecord = z
  .object({
    cluster: label,
    ...service,
    type: z.enum(['ClusterSetIP', 'Headless']),
    ports,
    selector,
    /** When the ServiceExport was made. The oldest export wins a conflict. */
    exportedAt: time,
    /** Missing means IPv4. */
    ipFamilies: z
      .array(z.enum(['IPv4', 'IPv6']))
      .max(2)
      .optional(),
    sessionAffinity: z.enum(['None', 'ClientIP']).optional(),
    sessionAffinitySeconds: z.int().min(1).max(86400).optional(),
    internalTrafficPolicy: z.enum(['Cluster', 'Local']).optional(),
    trafficDistribution: z.string().max(63).optional(),
    /** A cluster gets calls only while none before it in this list has a ready endpoint. */
    prefer: z.array(label).min(1).max(MAX_PREFERRED).optional(),
    labels: exportedEntries.transform(exportableLabels).optional(),
    annotations: exportedEntries.transform(exportableAnnotations).optional(),
  })
  .refine(({ type, ports }) => type === 'Headless' || ports.length > 0);

const report = z.object({
  cluster: label,
  epoch,
  dns: z.object({
    /** How the zone is wired into the cluster's DNS. */
    wiring: z.string().max(63),
    /** Missing once the cluster's DNS answers for the zone. */
    problem: z.string().max(2048).optional(),
  }),
});

const endpointsRecord = z.object({
  cluster: label,
  ...service,
  ports,
  endpoints: z
    .array(
      z.object({
        address: z.ipv4(),
        hostname: label.optional(),
        ready: z.boolean(),
        /** Its pod is ending, and still answers. It gets calls only while none is ready. */
        draining: z.boolean().optional(),
      }),
    )
    .max(1000),
});

const callReport = z.object({
  cluster: label,
  /** Since when calls are noted. */
  since: time,
  /** Without `project`, the caller was in none. */
  calls: z
    .array(
      z.object({
        ...service,
        project: label.optional(),
        calledAt: time.optional(),
        refusedAt: time.optional(),
      }),
    )
    .max(MAX_REPORTED_CALLS),
});

export type CableName = z.infer<typeof cable>;
export type PolicySpec = z.infer<typeof policy>;
export type MemberSpec = z.infer<typeof member>;
export type GrantSpec = z.infer<typeof grant>;
export type GatewaySpec = z.infer<typeof gateway>;
export type Connection = z.infer<typeof connection>;
export type TunnelReportSpec = z.infer<typeof tunnelReport>;
/** A tunnel report without the figures that change all the time. */
export interface TunnelStates extends Omit<TunnelReportSpec, 'connections' | 'droppedPackets'> {
  connections: Pick<Connection, 'cluster' | 'state' | 'gateway' | 'endpoint' | 'relay' | 'mtu'>[];
}
export type NodeChecks = z.infer<typeof nodeChecks>;
export type ServiceSpec = z.infer<typeof serviceRecord>;
export type EndpointsSpec = z.infer<typeof endpointsRecord>;
export type CallReportSpec = z.infer<typeof callReport>;
export type ReportSpec = z.infer<typeof report>;

export const brokerTypes = {
  policy: recordType('MeshPolicy', policy),
  member: recordType('MeshMember', member),
  grant: recordType('ExportGrant', grant),
  gateway: recordType('MeshGateway', gateway),
  tunnels: recordType('TunnelReport', tunnelReport),
  service: recordType('ServiceRecord', serviceRecord),
  endpoints: recordType('EndpointsRecord', endpointsRecord),
  report: recordType('MemberReport', report),
  calls: recordType('CallReport', callReport),
};

// A cache replaces a record that changes, so an object is parsed once however often it is read.
const parsed = new WeakMap<RawRecord, unknown>();

/** Its spec, if it is there and well formed. Callers share it, and must not change it. */
export function parseRecord<Spec>(type: RecordType<Spec>, record?: RawRecord): Spec | undefined {
  if (!record) return undefined;
  if (!parsed.has(record)) parsed.set(record, type.schema.safeParse(record.spec).data);
  return parsed.get(record) as Spec | undefined;
}

/** The specs of the records that are well formed, in the order of their names. */
export function parseRecords<Spec>(type: RecordType<Spec>, records: RawRecord[]): Spec[] {
  return records
    .toSorted((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1))
    .flatMap(record => parseRecord(type, record) ?? []);
}

export function toRecord<Spec>(
  { apiVersion, kind }: RecordType<Spec>,
  metadata: { namespace: string; name: string },
  spec: Spec,
): RawRecord {
  return { apiVersion, kind, metadata, spec };
}

/** No DNS label holds a ".", so `a-b` with `c` and `a` with `b-c` stay apart. */
export function serviceKey({ namespace, service }: { namespace: string; service: string }): string {
  return `${service}.${namespace}`;
}

/** The service that a grant, service record or endpoints record is about. */
export function serviceKeyOfRecord(record: RawRecord): string {
  return serviceKey(record.spec as { namespace: string; service: string });
}

export function parseServiceKey(key: string): { namespace: string; service: string } {
  const [service = '', namespace = ''] = key.split('.');
  return { namespace, service };
}
