import { ConfigMap } from '@atoll/kube';
import { z } from 'zod';
import { ZONE } from '../../dns/zone';
import { definesZone, serverBlock, unwireCorefile, wireCorefile } from './wireCorefile';

export const WIRINGS = ['auto', 'corefile', 'coredns-custom', 'kube-dns', 'manual'] as const;
export type Wiring = (typeof WIRINGS)[number];

/** The ConfigMaps in `kube-system` through which a zone can be added. */
export const DNS_CONFIG_MAPS = ['coredns', 'coredns-custom', 'kube-dns'] as const;
export type DnsConfig = Partial<Record<(typeof DNS_CONFIG_MAPS)[number], ConfigMap>>;

/** One key of one ConfigMap. `null` takes the key out. */
export interface WiringEdit {
  name: keyof DnsConfig;
  key: string;
  value: string | null;
}

export interface WiringPlan {
  wiring: Exclude<Wiring, 'auto'>;
  edits: WiringEdit[];
  /** What a person must do, if the zone does not resolve. */
  advice: string;
}

const CUSTOM_KEY = 'atoll.server';
const stubDomainsSchema = z.record(z.string(), z.array(z.string()));

function parseStubDomains(text = '') {
  try {
    return stubDomainsSchema.parse(JSON.parse(text.trim() || '{}'));
  } catch {
    return undefined;
  }
}

/** k3s and AKS put their Corefile back, and import other zones from `coredns-custom`. */
function detect(config: DnsConfig): WiringPlan['wiring'] {
  const corefile = config.coredns?.data?.Corefile;
  if (!corefile) return config['kube-dns'] ? 'kube-dns' : 'manual';
  return /^\s*import\s+\S*custom\/\*\.server/m.test(corefile) ? 'coredns-custom' : 'corefile';
}

/** Why that wiring would do harm, or nothing if it is safe. */
function obstacle(wiring: Wiring, config: DnsConfig): string | undefined {
  if (wiring === 'kube-dns') {
    const isValid = parseStubDomains(config['kube-dns']?.data?.stubDomains);
    return isValid ? undefined : 'stubDomains in kube-system/kube-dns is not valid JSON';
  }
  const corefile = config.coredns?.data?.Corefile;
  if (wiring === 'corefile' && !corefile) return 'kube-system/coredns has no Corefile';
  const imported = Object.entries(config['coredns-custom']?.data ?? {})
    .filter(([key]) => key !== CUSTOM_KEY && key.endsWith('.server'))
    .map(([, text]) => text);
  // CoreDNS does not start with a zone defined twice, which would take the cluster's DNS down.
  return [unwireCorefile(corefile ?? ''), ...imported].some(definesZone)
    ? `CoreDNS has an entry for ${ZONE} that is not Atoll's`
    : undefined;
}

function stubDomainsValue(config: DnsConfig, address: string, isWanted: boolean) {
  const live = config['kube-dns']?.data?.stubDomains;
  const { [ZONE]: servers, ...others } = parseStubDomains(live) ?? {};
  const isOurs = servers?.join() === address;
  if (isWanted === isOurs) return live;
  if (isWanted) return JSON.stringify({ ...others, [ZONE]: [address] });
  return Object.keys(others).length ? JSON.stringify(others) : undefined;
}

/**
 * The edits that send the zone to `address` in one way, and take Atoll's entry out of all other
 * places. With `isLeaving`, none is wanted.
 */
export function planWiring(
  asked: Wiring,
  config: DnsConfig,
  address: string,
  { isLeaving = false } = {},
): WiringPlan {
  const wiring = asked === 'auto' ? detect(config) : asked;
  const problem = wiring === 'manual' ? undefined : obstacle(wiring, config);
  const wants = (each: Wiring) => each === wiring && !problem && !isLeaving;
  const corefile = config.coredns?.data?.Corefile;
  const block = serverBlock(corefile ?? '', address);
  // In manual mode, a stub domain that names Atoll's DNS is a person's own.
  const keepsStub = wiring === 'manual' && !isLeaving;

  const values: [keyof DnsConfig, string, string | undefined][] = [
    [
      'coredns',
      'Corefile',
      corefile && (wants('corefile') ? wireCorefile(corefile, address) : unwireCorefile(corefile)),
    ],
    ['coredns-custom', CUSTOM_KEY, wants('coredns-custom') ? `${block}\n` : undefined],
    [
      'kube-dns',
      'stubDomains',
      keepsStub
        ? config['kube-dns']?.data?.stubDomains
        : stubDomainsValue(config, address, wants('kube-dns')),
    ],
  ];
  const edits = values
    .filter(([name, key, value]) => config[name]?.data?.[key] !== value)
    .map(([name, key, value]) => ({ name, key, value: value ?? null }));

  const byHand = `Make the cluster's DNS forward ${ZONE} to ${address}. For CoreDNS, add this server block:\n${block}`;
  const slow = `The cluster's DNS does not answer for ${ZONE} yet. It can take two minutes to load a change, and CoreDNS without its reload plugin needs a restart. A node-local DNS cache must forward the zone to ${address} too`;
  return {
    wiring,
    // Removals go first, so that CoreDNS does not meet the zone twice.
    edits: edits.toSorted((a, b) => Number(isFor(a, wiring)) - Number(isFor(b, wiring))),
    advice: problem ? `${problem}. ${byHand}` : wiring === 'manual' ? byHand : slow,
  };
}

const isFor = ({ name }: WiringEdit, wiring: Wiring) =>
  name === (wiring === 'corefile' ? 'coredns' : wiring);
