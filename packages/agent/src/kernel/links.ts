import { run, show } from './run';

export interface Link {
  ifname: string;
  mtu: number;
  flags: string[];
  address?: string;
  linkinfo?: { info_kind?: string; info_data?: { id?: number; port?: number; local?: string } };
  addr_info: { family: string; local: string }[];
}

export function readLinks(): Promise<Link[]> {
  return show<Link>('ip', ['-details', 'address', 'show']);
}

export function addressesOf(links: Link[]): string[] {
  return links.flatMap(link =>
    link.addr_info.filter(each => each.family === 'inet').map(each => each.local),
  );
}

/** The MTU of the device that has this address. */
export function mtuAt(links: Link[], address: string): number {
  const link = links.find(each => addressesOf([each]).includes(address));
  if (!link) throw new Error(`No device on this node has its address, ${address}`);
  return link.mtu;
}

export async function bringUp(link: Link, mtu: number): Promise<void> {
  if (link.mtu === mtu && link.flags.includes('UP')) return;
  await run('ip', ['link', 'set', 'dev', link.ifname, 'mtu', mtu, 'up']);
}
