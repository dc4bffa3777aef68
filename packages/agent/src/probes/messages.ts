import * as z from 'zod';

/** An answer is no longer than its probe, so nobody gains by forging one. */
export const MIN_PROBE_BYTES = 192;
/** Nodes forward no probe longer than the shortest, so no pod can report in its node's name. */
export const REPORT_BYTES = 256;
export const MAX_LISTED = 8;
export const UDP_IP_HEADER_BYTES = 28;
/** For nftables: every probe begins with `{"no`. */
export const IS_PROBE = '@th,64,32 0x7b226e6f';

/** What a gateway says of itself. */
const claim = z.object({
  /** The last term that it held and has not heard surpassed, or 0. */
  term: z.int().min(0),
  /** Its change tells the siblings to look at the Lease. */
  holdsLease: z.boolean(),
  /** Its tunnel device is set up. */
  ready: z.boolean(),
  /** It is not being drained. */
  willing: z.boolean(),
  /** How many members it has a tunnel to. */
  reach: z.int().min(0),
  /** The active sibling, as probes name it, while not even its kernel answers. */
  misses: z.string().max(32).optional(),
});

export type Claim = z.infer<typeof claim>;

/** What a route agent says of its node. */
const report = z.object({
  /** A remote gateway has answered it lately, by the way that pods' packets take. */
  isOpen: z.boolean(),
  subnets: z.array(z.cidrv4()).max(MAX_LISTED),
  /** Pods' addresses outside the member's ranges. Only a gateway's route agent knows them. */
  strays: z.array(z.ipv4()).max(MAX_LISTED),
});

export type NodeReport = z.infer<typeof report>;

/** A project's last packet to a service, as a node's counters show it. Without `project`, the caller is in none. */
const call = z.object({
  service: z
    .string()
    .regex(/^([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)\.([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)$/),
  project: z
    .string()
    .regex(/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/)
    .optional(),
  isRefused: z.boolean(),
  agoMs: z.int().min(0).max(3_600_000),
});

export type Call = z.infer<typeof call>;

/** With the longest names, this many still fit into one packet. */
export const CALLS_AT_ONCE = 4;

/** Only someone who saw the probe knows its nonce. An answer adds the claim. */
const message = z.object({
  nonce: z.string().max(32),
  to: z.string().max(32),
  claim: claim.optional(),
  report: report.optional(),
  calls: z.array(call).max(CALLS_AT_ONCE).optional(),
});

export type Message = z.infer<typeof message>;

export function encode(content: Message, bytes = MIN_PROBE_BYTES): Buffer {
  return Buffer.from(JSON.stringify(content).padEnd(bytes));
}

export function decode(datagram: Buffer): Message | undefined {
  try {
    return datagram.length < MIN_PROBE_BYTES
      ? undefined
      : message.parse(JSON.parse(datagram.toString()));
  } catch {
    return undefined;
  }
}
