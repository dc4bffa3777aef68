import { isIPv4 } from 'node:net';
import { EndpointSlice, ServiceImport } from '@atoll/kube';
import type { Answer } from 'dns-packet';
import { SLICE_LABELS } from '../discovery/labels';
import { ServiceName } from '../discovery/names';
import { SOA, TTL_SECONDS, ZONE } from './zone';

export interface Directory {
  importOf(name: ServiceName): ServiceImport | undefined;
  slicesOf(name: ServiceName): EndpointSlice[];
  hasImportsIn(namespace: string): boolean;
}

interface Target {
  host: string;
  address: string;
  ports: { name?: string; protocol?: string; port?: number }[];
}

const SPECIFICATION_VERSION = '1.0.0';

/** Every record at a lower-case name in the zone. `undefined` means that there is no such name. */
export function recordsAt(name: string, directory: Directory): Answer[] | undefined {
  if (name === ZONE) return [SOA];
  if (name === `dns-version.${ZONE}`) {
    return [{ type: 'TXT', name, ttl: TTL_SECONDS, data: SPECIFICATION_VERSION }];
  }
  const labels = name.slice(0, -ZONE.length - 1).split('.');
  const [svc, namespace, service, ...prefix] = labels.reverse();
  if (svc !== 'svc') return undefined;
  // A name with names below it exists: NXDOMAIN would tell a resolver that those do not.
  if (namespace === undefined) return [];
  if (service === undefined) return directory.hasImportsIn(namespace) ? [] : undefined;

  const host = `${service}.${namespace}.svc.${ZONE}`;
  const targets = targetsOf({ namespace, service }, host, directory);
  const records = prefix.length
    ? [
        ...addressRecords(
          name,
          targets.filter(target => target.host === name),
        ),
        ...serviceRecords(name, targets, owner => `${owner}.${host}` === name),
      ]
    : [...addressRecords(name, targets), ...serviceRecords(name, targets, () => true)];
  return records.length ? records : undefined;
}

function targetsOf(name: ServiceName, host: string, directory: Directory): Target[] {
  const spec = directory.importOf(name)?.spec;
  if (!spec) return [];
  if (spec.type !== 'Headless') {
    return (spec.ips ?? []).filter(isIPv4).map(address => ({ host, address, ports: spec.ports }));
  }
  return directory.slicesOf(name).flatMap(({ metadata, endpoints, ports }) => {
    const cluster = metadata.labels?.[SLICE_LABELS.sourceCluster];
    return (endpoints ?? []).flatMap(({ addresses: [address = ''], hostname, conditions }) => {
      if (conditions?.ready === false || !isIPv4(address)) return [];
      const label = hostname ?? address.replaceAll('.', '-');
      return [{ host: `${label}.${cluster}.${host}`, address, ports: ports ?? [] }];
    });
  });
}

function addressRecords(name: string, targets: Target[]): Answer[] {
  const addresses = new Set(targets.map(target => target.address));
  return [...addresses].map(data => ({ type: 'A', name, ttl: TTL_SECONDS, data }));
}

function serviceRecords(name: string, targets: Target[], wants: (owner: string) => boolean) {
  const records = new Map<string, Answer>();
  for (const { host: target, ports } of targets) {
    for (const { name: portName = '', protocol = 'TCP', port } of ports) {
      if (!port || !wants(`_${portName}._${protocol.toLowerCase()}`)) continue;
      const data = { priority: 0, weight: 100, port, target };
      records.set(`${target}:${port}`, { type: 'SRV', name, ttl: TTL_SECONDS, data });
    }
  }
  return [...records.values()];
}
