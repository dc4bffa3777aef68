import { ExportSource } from '@atoll/backstage-plugin-atoll-common';
import { hashOf, isSame, Service } from '@atoll/kube';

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

/** What of this source the approved ones do not allow. Fewer ports than approved are allowed. */
export function unapprovedPart(
  approved: ExportSource[],
  { cluster, ports, selector }: ExportSource,
) {
  const source = approved.find(each => each.cluster === cluster);
  if (!source) return `the export from ${cluster}`;
  if (!isSame(source.selector, selector))
    return `the new selector on ${cluster}, which stops its export`;
  const allowed = new Set(source.ports.map(port => hashOf(port)));
  const added = ports
    .filter(port => !allowed.has(hashOf(port)))
    .map(each => `${each.port}/${each.protocol}`);
  return added.length ? `port ${added.join(', ')} on ${cluster}` : undefined;
}

export const isCoveredBy = (approved: ExportSource[], source: ExportSource) =>
  !unapprovedPart(approved, source);
