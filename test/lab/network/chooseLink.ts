import { createHash } from 'node:crypto';
import { cidrsOverlap } from '@atoll/broker';
import { z } from 'zod';
import { run } from '../processes/run';
import { prefixLength } from './cidr';

export const linkSchema = z.object({ name: z.string(), subnet: z.cidrv4() });
/** The host's one interface to a lab, and the subnet behind it. */
export type Link = z.infer<typeof linkSchema>;

const routesSchema = z.array(z.object({ dst: z.string() }));

/** Whether the host has no route into the link's subnet, other than a default one. */
export async function isFree(link: Link): Promise<boolean> {
  return !(await hostRoutes()).some(route => cidrsOverlap(route, link.subnet));
}

/** Begins at a place that follows from `seed`, so that a stopped lab's link is seldom taken. */
export async function chooseLink(seed: string): Promise<Link> {
  const routes = await hostRoutes();
  const start = createHash('sha256').update(seed).digest().readUInt8();
  const link = ['172.30', '198.19']
    .flatMap((range, rangeIndex) =>
      Array.from({ length: 256 }, (_, step) => (start + step) % 256).map(octet => ({
        name: `atoll${rangeIndex * 256 + octet}`,
        subnet: `${range}.${octet}.0/24`,
      })),
    )
    .find(({ subnet }) => !routes.some(route => cidrsOverlap(route, subnet)));
  if (!link) throw new Error('The lab needs a free /24 in 172.30.0.0/16 or 198.19.0.0/16');
  return link;
}

async function hostRoutes(): Promise<string[]> {
  const output = await run(['ip', '-json', '-4', 'route', 'show', 'table', 'all']);
  // A VPN may spell its default route as two halves of the address space.
  return routesSchema
    .parse(JSON.parse(output))
    .filter(({ dst }) => dst !== 'default')
    .map(({ dst }) => (dst.includes('/') ? dst : `${dst}/32`))
    .filter(destination => prefixLength(destination) >= 8);
}
