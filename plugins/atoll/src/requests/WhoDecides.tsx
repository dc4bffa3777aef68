import { clusterSetKind, isApprover, setOfCluster } from '@atoll/backstage-plugin-atoll-common';
import { Alert } from '@backstage/ui';
import { useCaller, useResources } from '../api/queries';
import { shortRef } from '../resources/formatting';

/** Who will decide an export from this cluster. */
export function WhoDecides({ cluster }: { cluster: string }) {
  const caller = useCaller();
  const set = setOfCluster(useResources(clusterSetKind).data ?? [], cluster);
  if (!caller || set?.spec.exports !== 'approval') return null;
  const { approvers } = set.spec;
  const who = `This is decided by ${approvers?.map(shortRef).join(' or ') ?? 'a platform admin'}.`;
  if (!isApprover(caller, approvers)) return <Alert status="info" icon description={who} />;
  return (
    <Alert
      status="warning"
      icon
      description={`${who} Nobody approves their own request. If you are the only one, a platform admin must name another approver, under Network, in the cluster set ${set.metadata.name}.`}
    />
  );
}
