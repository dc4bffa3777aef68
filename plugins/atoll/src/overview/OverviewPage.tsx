import {
  accessRequestKind,
  budgetRequestKind,
  clusterKind,
  clusterSetKind,
  dnsNameOf,
  exportRequestKind,
  extensionInstallKind,
  formerClusterKind,
  projectKind,
  projectNamespaceKind,
  Resource,
} from '@atoll/backstage-plugin-atoll-common';
import { Link } from '@backstage/ui';
import { DateTime } from 'luxon';
import { useCallerQuery } from '../api/queries';
import { askAction } from '../budgets/AskDialog';
import { budgetTitle } from '../budgets/budgetActions';
import { Actions } from '../layout/Actions';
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
import { FirstSteps } from './FirstSteps';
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
          {platformRole && <FirstSteps />}
          {(platformRole ?? projects.length) ? (
            <Totals />
          ) : (
            <Panel
              title="You are in no project yet"
              action={<Actions actions={[askAction('Ask for a project', {}, 'primary')]} />}
            >
              <Notice>
                Ask for one for your team, or ask the owner of one to add you. The catalog lists{' '}
                <Link href="/catalog?filters[kind]=system">every project with its owner</Link>, and{' '}
                <Link href="/catalog?filters[kind]=resource">every exported service</Link>.
              </Notice>
            </Panel>
          )}
          <Columns>
            <AttentionPanel
              title="Approvals"
              kind={exportRequestKind}
              query={AWAITING_ME}
              all="requests"
              allClear={(platformRole ?? projects.length) ? 'No export waits for you' : undefined}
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
            <AttentionPanel
              title="Budget requests that wait"
              kind={budgetRequestKind}
              query={{ filter: ['phase=Pending'], sort: 'created' }}
              all="requests"
            >
              {request => (
                <>
                  <ResourceLink kind={request.kind} {...request.metadata}>
                    {budgetTitle(request)}
                  </ResourceLink>
                  <Note>{`${shortRef(request.metadata.updatedBy)}: ${request.spec.reason}`}</Note>
                </>
              )}
            </AttentionPanel>
            {!(platformRole ?? projects.length) && (
              <AttentionPanel
                title="Your namespaces"
                kind={projectNamespaceKind}
                query={{}}
                all="projects"
              >
                {withState}
              </AttentionPanel>
            )}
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
                  query={{ filter: [`grantEnds<${soon}`], sort: 'grantEnds' }}
                  all="requests?requests.sort=grantEnds"
                  allClear={`None ends within ${EXPIRY_DAYS} days`}
                >
                  {request => (
                    <Spread>
                      <RequestLink request={request}>{dnsNameOf(request.spec)}</RequestLink>
                      <span>
                        ends <When time={request.status.grantEndsAt ?? ''} />
                      </span>
                    </Spread>
                  )}
                </AttentionPanel>
                <AttentionPanel
                  title="Namespaces that are not ready"
                  kind={projectNamespaceKind}
                  query={NOT_READY}
                  all="projects"
                >
                  {withState}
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
