import { ZONE } from '../../dns/zone';
import { corefileEntry, customEntry } from './coreDnsEntries';
import { DnsConfig, WRITTEN_PLACES, WrittenPlace } from './DnsConfig';
import { Entry, Patch } from './Entry';
import { openShiftEntry } from './openShiftEntry';
import { rke2Entry } from './rke2Entry';
import { nodeLocalObstacle, stubDomainEntry } from './stubDomainEntry';
import { serverBlock } from './wireCorefile';

export const WIRINGS = [
  'auto',
  'corefile',
  'coredns-custom',
  'kube-dns',
  'rke2',
  'openshift',
  'manual',
] as const;
export type Wiring = (typeof WIRINGS)[number];

export interface WiringEdit {
  place: WrittenPlace;
  patch: Patch;
}

export interface WiringPlan {
  /** For the report. */
  wiring: string;
  /** To be made in order. Removals go first, so that CoreDNS does not meet the zone twice. */
  edits: WiringEdit[];
  /** What Atoll leaves to a person, and why. */
  todo?: string;
}

const ENTRIES: Record<WrittenPlace, Entry> = {
  coredns: corefileEntry,
  corednsCustom: customEntry,
  kubeDns: stubDomainEntry,
  rke2Values: rke2Entry,
  openShift: openShiftEntry,
};

const PLACE_OF = {
  corefile: 'coredns',
  'coredns-custom': 'corednsCustom',
  'kube-dns': 'kubeDns',
  rke2: 'rke2Values',
  openshift: 'openShift',
} as const;

function detect(config: DnsConfig): Exclude<Wiring, 'auto'> {
  if (config.openShift) return 'openshift';
  const corefile = config.coredns?.data?.Corefile;
  if (config.rke2Coredns || (config.rke2Values && !corefile)) return 'rke2';
  if (corefile) {
    // k3s and AKS put their Corefile back, and import other zones from `coredns-custom`.
    return /^\s*import\s+\S*custom\/\*\.server/m.test(corefile) ? 'coredns-custom' : 'corefile';
  }
  // Every pod asks the cache first, so it is enough where the DNS behind it is unknown.
  const isCacheEnough = config.nodeLocalDns && !nodeLocalObstacle(config);
  return config.kubeDns || isCacheEnough ? 'kube-dns' : 'manual';
}

function editsFor(
  action: 'add' | 'remove',
  places: readonly WrittenPlace[],
  config: DnsConfig,
  address: string,
) {
  return places.flatMap((place): WiringEdit[] => {
    const patch = ENTRIES[place][action](config, address);
    return patch ? [{ place, patch }] : [];
  });
}

const allBut = (kept: WrittenPlace[]) => WRITTEN_PLACES.filter(place => !kept.includes(place));

/** The edits that take Atoll's entry out of every place. */
export const planUnwiring = (config: DnsConfig, address: string) =>
  editsFor('remove', WRITTEN_PLACES, config, address);

/** The edits that send the zone to `address` in one way, and take Atoll's entry out of all other places. */
export function planWiring(asked: Wiring, config: DnsConfig, address: string): WiringPlan {
  const wiring = asked === 'auto' ? detect(config) : asked;
  const block = serverBlock((config.rke2Coredns ?? config.coredns)?.data?.Corefile ?? '', address);
  const who = config.nodeLocalDns
    ? "the cluster's DNS and NodeLocal DNSCache"
    : "the cluster's DNS";
  const byHand = `Make ${who} forward ${ZONE} to ${address}. For CoreDNS, add this server block:\n${block}`;
  if (wiring === 'manual') {
    // In manual mode, a stub domain that names Atoll's DNS is a person's own.
    return {
      wiring,
      edits: editsFor('remove', allBut(['kubeDns']), config, address),
      todo: byHand,
    };
  }

  const place = PLACE_OF[wiring];
  const obstacle = ENTRIES[place].obstacle(config);
  if (obstacle)
    return { wiring, edits: planUnwiring(config, address), todo: `${obstacle}. ${byHand}` };

  // The cache sends only the cluster's own domain to the cluster's DNS.
  const needsStub = config.nodeLocalDns && place !== 'kubeDns';
  const stubObstacle = needsStub && nodeLocalObstacle(config);
  const wanted: WrittenPlace[] = needsStub && !stubObstacle ? [place, 'kubeDns'] : [place];
  return {
    wiring: wanted.length > 1 ? `${wiring} and kube-dns` : wiring,
    edits: [
      ...editsFor('remove', allBut(wanted), config, address),
      ...editsFor('add', wanted, config, address),
    ],
    todo: stubObstacle
      ? `${stubObstacle}. Make the cache forward ${ZONE} to ${address}`
      : undefined,
  };
}
