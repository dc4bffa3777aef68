import { isIPv4 } from 'node:net';
import { z } from 'zod';

/** One of a pod's addresses, and what tells its packets from those of the next pod at that address. */
export interface Attachment {
  namespace: string;
  address: string;
  /** The node's end of its link, where it has one to itself. */
  device?: string;
  hardware?: string;
}

/** What libcni keeps of a pod's network, in containerd and CRI-O alike. */
const cached = z.object({
  kind: z.literal('cniCacheV1'),
  ifName: z.string(),
  cniArgs: z.array(z.tuple([z.string(), z.string()])),
  result: z.object({
    interfaces: z.array(
      z.object({ name: z.string(), mac: z.string().optional(), sandbox: z.string().optional() }),
    ),
    ips: z.array(z.object({ address: z.string() })),
  }),
});

/** The bandwidth plugin's device carries no packet that the node forwards. */
const SHAPER_PREFIX = 'bwp';

/** It throws for text that is not JSON, as a file is while it is being written. */
export function parseAttachments(text: string): Attachment[] {
  const file = cached.safeParse(JSON.parse(text)).data;
  const namespace = file?.cniArgs.find(([name]) => name === 'K8S_POD_NAMESPACE')?.[1];
  if (!file || !namespace || file.ifName === 'lo') return [];
  const { interfaces, ips } = file.result;
  // With a bridge there are two, and packets come in by the one that all pods share.
  const ends = interfaces.filter(each => !each.sandbox && !each.name.startsWith(SHAPER_PREFIX));
  const device = ends.length === 1 ? /^[-\w.]{1,15}$/.exec(ends[0]?.name ?? '')?.[0] : undefined;
  const mac = interfaces.find(each => each.sandbox && each.name === file.ifName)?.mac;
  const hardware = z.mac().safeParse(mac).data?.toLowerCase();
  return ips
    .map(each => each.address.replace(/\/.*/, ''))
    .filter(address => isIPv4(address))
    .map(address => ({ namespace, address, device, hardware }));
}
