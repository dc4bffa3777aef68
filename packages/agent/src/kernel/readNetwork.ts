import { runBatch } from './run';

export interface Link {
  ifname: string;
  mtu: number;
  address?: string;
  flags: string[];
  linkinfo?: { info_kind?: string; info_data?: { id?: number; port?: number; local?: string } };
  addr_info: { family: string; local: string; prefixlen: number }[];
}

export interface LiveRoute {
  dst: string;
  table?: string;
  type?: string;
  dev?: string;
  gateway?: string;
  prefsrc?: string;
  protocol?: string;
  metric?: number;
  metrics?: { mtu?: number }[];
}

export interface LiveRule {
  priority: number;
  table?: string;
  iif?: string;
  src?: string;
  srclen?: number;
  dst?: string;
  dstlen?: number;
  sport?: number;
  dport?: number;
}

/** A node's network, in the words of `ip -json`. */
export interface Network {
  links: Link[];
  routes: LiveRoute[];
  rules: LiveRule[];
  neighbours: { dst: string; dev: string; lladdr?: string }[];
}

export async function readNetwork(): Promise<Network> {
  const output = await runBatch('ip', [
    ['address', 'show'],
    ['route', 'show', 'table', 'all'],
    ['rule', 'show'],
    ['neigh', 'show', 'nud', 'permanent'],
  ]);
  const [links, routes, rules, neighbours] = output
    .split('\n', 4)
    .map((line): unknown => JSON.parse(line));
  return { links, routes, rules, neighbours } as Network;
}

export const linkNamed = ({ links }: Network, name: string) =>
  links.find(each => each.ifname === name);

export function addressesOf(links: Link[]): string[] {
  return links.flatMap(link =>
    link.addr_info.filter(each => each.family === 'inet').map(each => each.local),
  );
}

/** The MTU of the device that has this address. */
export function mtuAt({ links }: Network, address: string): number {
  const link = links.find(each => addressesOf([each]).includes(address));
  if (!link) throw new Error(`No device on this node has its address, ${address}`);
  return link.mtu;
}
