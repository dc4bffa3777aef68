import { z } from 'zod';

/** An answer is no longer than its probe, so nobody gains by forging one. */
const MIN_PROBE_BYTES = 192;
export const UDP_IP_HEADER_BYTES = 28;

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
});

export type Claim = z.infer<typeof claim>;

/** Only someone who saw the probe knows its nonce. An answer adds the claim. */
const message = z.object({
  nonce: z.string().max(32),
  to: z.string().max(32),
  claim: claim.optional(),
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
