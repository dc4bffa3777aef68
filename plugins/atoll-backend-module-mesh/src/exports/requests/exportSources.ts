import { ExportSource } from '@atoll/backstage-plugin-atoll-common';
import { selectsWithin } from '@atoll/broker';
import { hashOf, Service } from '@atoll/kube';

/** Rollout controllers change these with every revision of a workload. */
const REVISION_LABELS = [
  'rollouts-pod-template-hash',
  'pod-template-hash',
  'controller-revision-hash',
];

function lastingPart(selector: Record<string, string>) {
  const lasting = Object.entries(selector).filter(([key]) => !REVISION_LABELS.includes(key));
  return lasting.length ? Object.fromEntries(lasting) : selector;
}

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
    selector: lastingPart(spec?.selector ?? {}),
  };
}

/** What of this source the approved ones do not allow. Fewer ports than approved are allowed. */
export function unapprovedPart(
  approved: ExportSource[],
  { cluster, ports, selector }: ExportSource,
) {
  const source = approved.find(each => each.cluster === cluster);
  if (!source) return `the export from ${cluster}`;
  if (!selectsWithin(source.selector, selector))
    return `the new selector on ${cluster}, which stops its export`;
  const allowed = new Set(source.ports.map(port => hashOf(port)));
  const added = ports
    .filter(port => !allowed.has(hashOf(port)))
    .map(each => `${each.port}/${each.protocol}`);
  return added.length ? `port ${added.join(', ')} on ${cluster}` : undefined;
}

export const isCoveredBy = (approved: ExportSource[], source: ExportSource) =>
  !unapprovedPart(approved, source);

/** What the Service exposes that it did not when it was last shown. */
export function widening(shown: ExportSource[] = [], sources: ExportSource[]): string | undefined {
  return sources
    .filter(({ cluster }) => shown.some(each => each.cluster === cluster))
    .map(source => unapprovedPart(shown, source))
    .find(Boolean);
}
