import {
  clusterSetKind,
  describeExposedPorts,
  describeProjects,
  dnsNameOf,
  ExportRequest,
} from '@atoll/backstage-plugin-atoll-common';
import { Alert } from '@backstage/ui';
import { ReactNode } from 'react';
import { usePage } from '../api/queries';
import { Facts, lines } from '../layout/Facts';
import { Status } from '../layout/Status';
import { When } from '../layout/When';
import { formatPairs, shortRef } from '../resources/formatting';
import { ResourceLink } from '../resources/ResourceLink';
import { decisionFact } from './Decided';
import { describeOrder } from '../services/describeOrder';

export const AWAITING_ME = { filter: ['phase=Pending'], may: 'approve', sort: 'created' };

export const RequestLink = ({
  request: { kind, metadata },
  children,
}: {
  request: ExportRequest;
  children: ReactNode;
}) => (
  <ResourceLink kind={kind} {...metadata}>
    {children}
  </ResourceLink>
);

/** Exactly what an approval of the request, as it stands, opens to whom. */
export function Opening({ request: { metadata, spec, status } }: { request: ExportRequest }) {
  const members = usePage(clusterSetKind, { filter: [`name=${status.clusterSet}`] }).data?.items[0]
    ?.spec.clusters;
  const sources = spec.clusters.map(cluster => {
    const source = status.sources?.find(each => each.cluster === cluster);
    if (!source) return `${cluster}: no such Service`;
    const pods = formatPairs(source.selector, '=');
    return `${cluster}: ${describeExposedPorts(source.ports)} on ${pods ? `pods with ${pods}` : 'the endpoints that it lists, since it has no selector'}`;
  });
  const everyone = `Every member of ${status.clusterSet}${members ? `: ${members.join(', ')}` : ''}, and any that joins later`;
  return (
    <>
      <Facts
        facts={{
          Name: <code>{dnsNameOf(spec)}</code>,
          Opens: lines(sources),
          'Calls go to': describeOrder(spec.prefer, spec.clusters),
          To: spec.consumers?.join(', ') ?? everyone,
          Admits: spec.projects ? (
            describeProjects(spec.projects)
          ) : (
            <Status tone="warning">{describeProjects(undefined)}</Status>
          ),
          Ends: spec.expiresAt ? <When time={spec.expiresAt} /> : 'When it is revoked',
          'Present grant ends': status.grantEndsAt && status.grantEndsAt !== spec.expiresAt && (
            <When time={status.grantEndsAt} />
          ),
          'Asked by': `${shortRef(metadata.updatedBy)}, for project ${metadata.project}`,
          Reason: spec.reason,
          ...decisionFact(metadata.generation, status.decision),
        }}
      />
      {status.exposure && <Alert status="info" icon description={status.exposure} />}
    </>
  );
}
