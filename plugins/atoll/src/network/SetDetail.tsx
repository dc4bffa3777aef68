import { ClusterSet, clusterSetKind } from '@atoll/backstage-plugin-atoll-common';
import { useCaller } from '../api/queries';
import { Columns, Panel } from '../layout/boxes';
import { Facts, lines } from '../layout/Facts';
import { shortRef } from '../resources/formatting';
import { HistoryPanel } from '../resources/HistoryPanel';
import { DetailProps, ResourceDetail } from '../resources/ResourceDetail';
import { AtollLink } from '../resources/ResourceLink';
import { RolloutPanel } from '../resources/RolloutPanel';
import { setActions } from './setActions';
import { Topology } from './Topology';

export const setFacts = ({ spec, status }: ClusterSet) => ({
  Description: spec.description,
  Network: spec.network === 'flat' ? 'Flat' : 'Exports only',
  Exports:
    spec.exports === 'open'
      ? 'Open'
      : `Approved by ${spec.approvers?.map(shortRef).join(', ') ?? 'platform admins'}`,
  Cable: { wireguard: 'WireGuard', ipsec: 'IPsec', vxlan: 'VXLAN, unencrypted', none: 'None' }[
    spec.cable
  ],
  Globalnet: spec.globalnet
    ? lines(
        status.ranges?.map(
          ({ cluster, globalCidrs = [] }) =>
            `${cluster}: ${globalCidrs.map(each => `${each.local} as ${each.global}`).join(', ')}`,
        ),
      )
    : 'Off',
  Agents: status.agents && `${status.agents.version}, ${status.agents.image}`,
});

export function SetDetail(props: DetailProps) {
  const mayDiagnose = Boolean(useCaller()?.platformRole);
  return (
    <ResourceDetail
      {...props}
      kind={clusterSetKind}
      above={<AtollLink to="network">Network</AtollLink>}
      actionsOf={(set, verbs) => setActions(set, verbs, mayDiagnose)}
    >
      {set => (
        <>
          <Panel title="Tunnels">
            <Topology set={set} />
          </Panel>
          <Columns>
            <Panel title="About">
              <Facts facts={setFacts(set)} />
            </Panel>
            <RolloutPanel title="Members" clusters={set.status.members} />
          </Columns>
          <HistoryPanel kind={clusterSetKind} resource={set} />
        </>
      )}
    </ResourceDetail>
  );
}
