import { ExportSource } from '@atoll/backstage-plugin-atoll-common';
import { hashOf, Service } from '@atoll/kube';

/** What exporting this Service would expose. */
export function sourceOf(cluster: string, { spec }: Service): ExportSource {
  return {
    cluster,
    ports: (spec?.ports ?? []).map(({ name, protocol = 'TCP', port, targetPort }) => ({
      name,
      protocol,
      port,
      targetPort,
    })),
    selector: spec?.selector ?? {},
  };
}

/** Whether the approved sources allow all of this one. Fewer ports than approved are allowed. */
export function isCoveredBy(approved: ExportSource[], { cluster, ports, selector }: ExportSource) {
  const source = approved.find(each => each.cluster === cluster);
  if (!source || hashOf(source.selector) !== hashOf(selector)) return false;
  const allowed = new Set(source.ports.map(port => hashOf(port)));
  return ports.every(port => allowed.has(hashOf(port)));
}
