import { ClusterTask } from '@atoll/backstage-plugin-atoll-node';
import { builtinTypes, KubeClient } from '@atoll/kube';
import { deleteHubAccount, diagnoseConnection, readVersion } from '@atoll/onboarding';
import { HELM_RELEASE_SECRETS } from '../extensions/helmReleases/helmReleaseRecords';
import { connectorObjects } from './registration/connectorObjects';
import { CONNECTOR } from './registration/joinCommand';

const RECHECK_MS = 1_000;

interface LeaveOrder {
  /** All that Atoll made there is gone, so its account may go too. */
  isEmpty: boolean;
  isRegistered: boolean;
}

interface LeaveReport {
  /** Why the cluster does not answer. */
  problem?: string;
  /** Set once the account has ended. */
  leftBehind?: string[];
}

/** What an earlier removal left. This hub has no record of making it, so it only names it. */
async function unrecordedAgents(client: KubeClient): Promise<string[]> {
  const { items } = await client.list(builtinTypes.secret, HELM_RELEASE_SECRETS);
  const releases = items
    .filter(
      ({ metadata: { labels } }) => labels?.name?.startsWith('atoll-') && labels.name !== CONNECTOR,
    )
    .map(({ metadata }) => `Helm release ${metadata.namespace}/${metadata.labels?.name}`);
  return [...new Set(releases)];
}

/** Tells whether a cluster that is being removed answers, and at last takes Atoll's account from it. */
export const leaveTask: ClusterTask<LeaveOrder, LeaveReport> = {
  name: 'leave',
  async run({ isEmpty, isRegistered }, context) {
    if (context.previous?.leftBehind) return { output: context.previous };
    try {
      const client = await context.client();
      await readVersion(client);
      if (!isEmpty) return { output: {}, requeueAfterMs: RECHECK_MS };
      const leftBehind = await unrecordedAgents(client);
      await context.permit("End Atoll's account");
      await deleteHubAccount(client, isRegistered ? await connectorObjects(client) : []);
      return { output: { leftBehind } };
    } catch (error) {
      return { output: { problem: diagnoseConnection(error).message }, requeueAfterMs: RECHECK_MS };
    }
  },
};
