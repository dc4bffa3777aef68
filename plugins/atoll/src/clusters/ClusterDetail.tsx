import { Cluster, clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { useCaller } from '../api/queries';
import { InstallsPanel } from '../extensions/InstallsPanel';
import { Columns, List, Note, Panel, Spread } from '../layout/boxes';
import { Facts } from '../layout/Facts';
import { Findings } from '../layout/Findings';
import { Meter } from '../layout/Meter';
import { Status } from '../layout/Status';
import { When } from '../layout/When';
import { TunnelsPanel } from '../network/TunnelsPanel';
import { HistoryPanel } from '../resources/HistoryPanel';
import { inWords } from '../resources/ReadyState';
import { DetailProps, ResourceDetail } from '../resources/ResourceDetail';
import { AtollLink } from '../resources/ResourceLink';
import { clusterActions } from './clusterActions';
import { clusterFacts, clusterNetworkFacts } from './clusterFacts';
import { NodesPanel } from './NodesPanel';

function ProgressPanel({ cluster: { status } }: { cluster: Cluster }) {
  const steps = status.progress?.steps ?? [];
  const done = steps.filter(step => step.state === 'Done').length;
  if (done === steps.length) return null;
  return (
    <Panel title="Progress">
      <Meter
        isProgress
        label="Steps"
        text={`${done} of ${steps.length} done`}
        used={(done * 100) / steps.length}
      />
      <Findings findings={steps.map(step => ({ ...step, status: step.state }))} />
    </Panel>
  );
}

function ConditionsPanel({ cluster: { status } }: { cluster: Cluster }) {
  const { conditions, tokenIssuedAt, certificateExpiresAt, capabilities } = status;
  return (
    <Panel title="Conditions">
      <List>
        {conditions.map(({ type, status: value, reason, message, lastTransitionTime }) => (
          <li key={type}>
            <Spread>
              <Status
                tone={value === 'True' ? 'good' : 'warning'}
              >{`${inWords(type)}: ${value === 'True' ? 'yes' : inWords(reason)}`}</Status>
              <Note>
                changed <When time={lastTransitionTime} />
              </Note>
            </Spread>
            <Note>{message}</Note>
          </li>
        ))}
      </List>
      <Facts
        facts={{
          'Atoll may manage': capabilities?.join(', '),
          'Its token was made': tokenIssuedAt && <When time={tokenIssuedAt} />,
          'The certificate expires': certificateExpiresAt && <When time={certificateExpiresAt} />,
        }}
      />
    </Panel>
  );
}

export function ClusterDetail(props: DetailProps) {
  const seesInstalls = Boolean(useCaller()?.platformRole);
  return (
    <ResourceDetail
      {...props}
      kind={clusterKind}
      above={<AtollLink to="clusters">Clusters</AtollLink>}
      actionsOf={clusterActions}
    >
      {cluster => (
        <>
          <ProgressPanel cluster={cluster} />
          <Columns>
            <Panel title="About">
              <Facts facts={clusterFacts(cluster)} />
            </Panel>
            <Panel title="Network">
              <Facts facts={clusterNetworkFacts(cluster)} />
            </Panel>
          </Columns>
          {cluster.status.identity && <NodesPanel cluster={cluster} />}
          <TunnelsPanel cluster={cluster} />
          {seesInstalls && <InstallsPanel on={cluster} />}
          <ConditionsPanel cluster={cluster} />
          <HistoryPanel kind={clusterKind} resource={cluster} />
        </>
      )}
    </ResourceDetail>
  );
}
