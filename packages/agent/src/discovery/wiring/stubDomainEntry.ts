import * as z from 'zod';
import { ZONE } from '../../dns/zone';
import { DnsConfig } from './DnsConfig';
import { Entry, foreignEntry, isTheZone } from './Entry';
import { definesZone } from './wireCorefile';

const stubDomainsSchema = z.record(z.string(), z.array(z.string()));

function parseStubDomains({ kubeDns }: DnsConfig) {
  try {
    return stubDomainsSchema.parse(JSON.parse(kubeDns?.data?.stubDomains?.trim() || '{}'));
  } catch {
    return undefined;
  }
}

/** A stub domain, which kube-dns and NodeLocal DNSCache both read. */
export const stubDomainEntry: Entry = {
  obstacle(config) {
    const stubs = parseStubDomains(config);
    if (!stubs) return 'stubDomains in kube-system/kube-dns is not valid JSON';
    if (Object.keys(stubs).some(name => name !== ZONE && isTheZone(name))) {
      return foreignEntry('kube-system/kube-dns');
    }
    // The cache appends a server block for each stub domain to its own Corefile.
    const isTaken = definesZone(config.nodeLocalDns?.data?.Corefile ?? '');
    return isTaken ? foreignEntry('NodeLocal DNSCache') : undefined;
  },

  add(config, address) {
    const stubs = parseStubDomains(config);
    if (stubs?.[ZONE]?.join() === address) return undefined;
    return { data: { stubDomains: JSON.stringify({ ...stubs, [ZONE]: [address] }) } };
  },

  remove(config, address) {
    const { [ZONE]: servers, ...others } = parseStubDomains(config) ?? {};
    if (servers?.join() !== address) return undefined;
    return { data: { stubDomains: Object.keys(others).length ? JSON.stringify(others) : null } };
  },
};

/**
 * The block that the cache makes of a stub domain binds the addresses of its `-localip` flag. A cache
 * that binds none itself, as behind Cilium's redirect, may not have them, and would fail to start.
 */
export function nodeLocalObstacle(config: DnsConfig): string | undefined {
  const corefile = config.nodeLocalDns?.data?.Corefile ?? '';
  const bindsOwnAddress = /^\s*bind[ \t]+(?!0\.0\.0\.0|::\s)\S/m.test(corefile);
  return (
    stubDomainEntry.obstacle(config) ??
    (bindsOwnAddress
      ? undefined
      : 'NodeLocal DNSCache binds no address of its own, so a stub domain could stop it')
  );
}
