import { AccessRequest, Project } from '@atoll/backstage-plugin-atoll-common';
import { Offer } from './judgeAccess';

/** Where a project can call a service whatever is decided on its request. */
export function accessCaveats(
  { metadata: { project = '' }, spec }: AccessRequest,
  { grant }: Offer,
  owner?: Project,
): string[] {
  const isNamed = grant.projects?.includes(project) ?? true;
  const admitted = spec.clusters.filter(
    each => isNamed && (grant.consumers?.includes(each) ?? true),
  );
  const inside = spec.clusters.filter(
    each =>
      !owner?.spec.policy?.networkIsolation &&
      grant.sources.some(source => source.cluster === each),
  );
  return [
    ...(admitted.length
      ? [
          `The export itself admits ${project} on ${admitted.join(', ')}, whatever is decided here. Changing the export ends that`,
        ]
      : []),
    ...(inside.length
      ? [
          `It runs on ${inside.join(', ')}, where any pod can call it uncounted, whatever is decided here. Only networkIsolation limits that`,
        ]
      : []),
  ];
}
