import { ZONE } from '../../dns/zone';

const BEGIN = '# BEGIN atoll: kept by the discovery agent';
const END = '# END atoll';
const BLOCK = new RegExp(`\\n?${BEGIN}\\r?\\n[^]*?${END}(\\r?\\n|$)`, 'g');

export function unwireCorefile(corefile: string): string {
  // Text that someone added after the block must stay on a line of its own.
  return corefile.replace(BLOCK, (block, _end, at: number) =>
    at > 0 && at + block.length < corefile.length ? '\n' : '',
  );
}

export const definesZone = (corefile: string) =>
  corefile.replace(/#.*/g, '').toLowerCase().includes(ZONE);

/** The zone, with the port on which the root zone is served. */
export function serverName(corefile: string): string {
  return `${ZONE}:${/^\s*(?:dns:\/\/)?\.:(\d+)/m.exec(corefile)?.[1] ?? '53'}`;
}

/** It has no cache, so an earlier NXDOMAIN does not outlive an approval. */
export const serverBody = (address: string) =>
  `{\n    errors\n    loadbalance\n    forward . ${address}\n}`;

export const serverBlock = (corefile: string, address: string) =>
  `${serverName(corefile)} ${serverBody(address)}`;

/** Adds a server block that sends the zone to `address`. */
export function wireCorefile(corefile: string, address: string): string {
  const rest = unwireCorefile(corefile);
  const block = `${BEGIN}\n${serverBlock(rest, address)}\n${END}\n`;
  const isWired = corefile.match(BLOCK)?.length === 1 && corefile.includes(block);
  return isWired ? corefile : `${rest}\n${block}`;
}
