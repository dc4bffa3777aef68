import {
  accessRequestKind,
  clusterKind,
  clusterSetKind,
  dnsNameOf,
  exportRequestKind,
  extensionInstallKind,
  formerClusterKind,
  projectKind,
  Resource,
} from '@atoll/backstage-plugin-atoll-common';
import { DateTime } from 'luxon';
import { useCallerQuery } from '../api/queries';
import { Columns, Note, Notice, Panel, Spread, Stack } from '../layout/boxes';
import { Loaded } from '../layout/Loaded';
import { NEARLY_FULL } from '../layout/Meter';
import { When } from '../layout/When';
import { FullestBudget } from '../projects/Budget';
import { AWAITING_ME, RequestLink } from '../requests/requestFacts';
import { shortRef } from '../resources/formatting';
import { ReadyState } from '../resources/ReadyState';
import { ResourceLink } from '../resources/ResourceLink';
import { AttentionPanel } from './AttentionPanel';
import { RecoveryPanel } from './RecoveryPanel';
import { Totals } from './Totals';

const EXPIRY_DAYS = 14;
const NOT_READY = { filter: ['ready=no'] };

const withState = (resource: Resource) => (
  <>
    <ResourceLink kind={resource.kind} {...resource.metadata} />
    <ReadyState resource={resource} />
  </>
);

export function OverviewPage() {
  const soon = DateTime.utc().plus({ days: EXPIRY_DAYS }).endOf('day').toISO();
  return (
    <Loaded query={useCallerQuery()}>
      {({ platformRole, projects }) => (
        <>
          {platformRole && <RecoveryPanel />}
          {(platformRole ?? projects.length) ? (
            <Totals />
          ) : (
            <Panel title="You are in no project yet">
              <Notice>
                A project&apos;s admin can add you, or a platform admin can make one for your team.
                The catalog lists every project and exported service.
              </Notice>
            </Panel>
          )}
          <Columns>
            <AttentionPanel
              title="Approvals"
              kind={exportRequestKind}
              query={AWAITING_ME}
              all="requests"
              allClear="No export waits for you"
            >
              {request => (
                <>
                  <RequestLink request={request}>{dnsNameOf(request.spec)}</RequestLink>
                  <Note>{`${shortRef(request.metadata.updatedBy)}: ${request.spec.reason}`}</Note>
                </>
              )}
            </AttentionPanel>
            <AttentionPanel
              title="Teams that ask for access"
              kind={accessRequestKind}
              query={AWAITING_ME}
              all="requests"
            >
              {({ kind, metadata, spec }) => (
                <>
                  <ResourceLink
                    kind={kind}
                    {...metadata}
                  >{`${metadata.project} to ${spec.service}`}</ResourceLink>
                  <Note>{`${shortRef(metadata.updatedBy)}: ${spec.reason}`}</Note>
                </>
              )}
            </AttentionPanel>
            {Boolean(platformRole ?? projects.length) && (
              <>
                <AttentionPanel
                  title="Clusters that are not ready"
                  kind={clusterKind}
                  query={NOT_READY}
                  all="clusters?clusters.ready=no"
                  allClear="Every cluster is ready"
                >
                  {withState}
                </AttentionPanel>
                <AttentionPanel
                  title="Projects near their quota"
                  kind={projectKind}
                  query={{
                    filter: [`allocatedPercent>${NEARLY_FULL - 1}`],
                    sort: '-allocatedPercent',
                  }}
                  all="projects?projects.sort=-allocatedPercent"
                  allClear={`None has allocated ${NEARLY_FULL}% of a budget`}
                >
                  {project => (
                    <Stack>
                      <ResourceLink kind={project.kind} {...project.metadata} />
                      <FullestBudget project={project} />
                    </Stack>
                  )}
                </AttentionPanel>
                <AttentionPanel
                  title="Expiring grants"
                  kind={exportRequestKind}
                  query={{ filter: ['phase=Approved', `expires<${soon}`], sort: 'expires' }}
                  all="requests?requests.phase=Approved&requests.sort=expires"
                  allClear={`None ends within ${EXPIRY_DAYS} days`}
                >
                  {request => (
                    <Spread>
                      <RequestLink request={request}>{dnsNameOf(request.spec)}</RequestLink>
                      <span>
                        ends <When time={request.spec.expiresAt ?? ''} />
                      </span>
                    </Spread>
                  )}
                </AttentionPanel>
                <AttentionPanel
                  title="Cluster sets that are not ready"
                  kind={clusterSetKind}
                  query={NOT_READY}
                  all="network"
                >
                  {withState}
                </AttentionPanel>
                <AttentionPanel
                  title="Removed clusters where Atoll still has an account"
                  kind={formerClusterKind}
                  query={{}}
                >
                  {former => (
                    <>
                      <strong>{former.spec.cluster}</strong>
                      <ReadyState resource={former} />
                    </>
                  )}
                </AttentionPanel>
                <AttentionPanel
                  title="Extensions that are not ready"
                  kind={extensionInstallKind}
                  query={NOT_READY}
                  all="extensions?installs.sort=state"
                >
                  {withState}
                </AttentionPanel>
              </>
            )}
          </Columns>
        </>
      )}
    </Loaded>
  );
}
