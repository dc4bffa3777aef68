import { ZONE } from '../../dns/zone';

const BEGIN = '# BEGIN atoll: kept by the discovery agent';
const END = '# END atoll';
const BLOCK = new RegExp(`\\n?${BEGIN}\\n[^]*?${END}(\\n|$)`, 'g');

export function unwireCorefile(corefile: string): string {
  // Text that someone added after the block must stay on a line of its own.
  return corefile.replace(BLOCK, (block, _end, at: number) =>
    at > 0 && at + block.length < corefile.length ? '\n' : '',
  );
}

/**
 * Adds a server block that sends the zone to `address`. It has no cache, so an earlier NXDOMAIN
 * does not outlive an approval.
 */
export function wireCorefile(corefile: string, address: string): string {
  const rest = unwireCorefile(corefile);
  // CoreDNS does not start with a zone defined twice, which would take the cluster's DNS down.
  if (rest.replace(/#.*/g, '').toLowerCase().includes(ZONE)) {
    throw new Error(`The Corefile has its own entry for ${ZONE}. Take that out`);
  }
  const port = /^\s*(?:dns:\/\/)?\.:(\d+)/m.exec(rest)?.[1] ?? '53';
  const server = `${ZONE}:${port} {\n    errors\n    forward . ${address}\n}`;
  const block = `${BEGIN}\n${server}\n${END}\n`;
  const isWired = corefile.match(BLOCK)?.length === 1 && corefile.includes(block);
  return isWired ? corefile : `${rest}\n${block}`;
}
