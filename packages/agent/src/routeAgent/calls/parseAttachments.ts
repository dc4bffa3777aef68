import { isIPv4 } from 'node:net';
import * as z from 'zod';

/** One of a pod's addresses, and what tells its packets from those of the next pod at that address. */
export interface Attachment {
  namespace: string;
  address: string;
  /** By which its packets enter the node. Without one, they cannot be told from others. */
  device?: string;
  /** Where that device is a bridge, which it shares. */
  onBridge?: { port: string; hardware: string };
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

function linkOf({ ifName, result: { interfaces } }: z.infer<typeof cached>) {
  // Some CNIs list the pod's own end without its sandbox, and the node may have a device of that name.
  const ends = interfaces
    .filter(({ sandbox, name }) => !sandbox && name !== ifName && !name.startsWith(SHAPER_PREFIX))
    .map(each => each.name);
  if (ends.length > 2 || !ends.every(name => /^[-\w.]{1,15}$/.test(name))) return {};
  // The bridge plugin lists the bridge, and then the pod's port.
  const [device, port] = ends;
  if (!port) return { device };
  const mac = interfaces.find(each => each.sandbox && each.name === ifName)?.mac;
  const hardware = z.mac().safeParse(mac).data?.toLowerCase();
  return hardware ? { device, onBridge: { port, hardware } } : {};
}

/** It throws for text that is not JSON, as a file is while it is being written. */
export function parseAttachments(text: string): Attachment[] {
  const file = cached.safeParse(JSON.parse(text)).data;
  const namespace = file?.cniArgs.find(([name]) => name === 'K8S_POD_NAMESPACE')?.[1];
  if (!file || !namespace || file.ifName === 'lo') return [];
  return file.result.ips
    .map(each => each.address.replace(/\/.*/, ''))
    .filter(address => isIPv4(address))
    .map(address => ({ namespace, address, ...linkOf(file) }));
}
