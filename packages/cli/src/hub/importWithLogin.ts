import {
  AtollApiError,
  AtollClient,
  ImportClusterRequest,
  ImportResult,
  WriteOptions,
} from '@atoll/backstage-plugin-atoll-common';
import { KubeClient, KubeConnection } from '@atoll/kube';
import { createHubAccount, diagnoseConnection, inspectCluster } from '@atoll/onboarding';

/** Uses a person's own login on their own machine. The hub gets only the account made with it. */
export async function importWithLogin(
  hub: AtollClient,
  { connection: login, ...request }: ImportClusterRequest & { connection: KubeConnection },
  { dryRun, confirm }: WriteOptions,
): Promise<ImportResult> {
  const { server, ca, serverName, proxyUrl } = login;
  const client = new KubeClient(login);
  try {
    const inspected = await inspectCluster(client).catch((error: unknown) => {
      throw new Error(`With your login, from this machine: ${diagnoseConnection(error).message}`);
    });
    const preview = await hub.importCluster(
      { ...request, connection: { server, ca, serverName, proxyUrl }, inspected },
      { dryRun: true },
    );
    if (dryRun) return preview;
    // The question comes before the account is made.
    const [warning] = preview.destroys ?? [];
    if (warning && !confirm)
      throw new AtollApiError(400, warning, [], [], undefined, [{ name: request.name, warning }]);

    const issued = await createHubAccount(client);
    const result = await hub
      .importCluster({ ...request, connection: issued.connection }, { confirm })
      .catch(async (error: unknown) => {
        // Without a plain refusal, the hub may have taken the account.
        if (error instanceof AtollApiError && error.status < 500) await issued.undo();
        throw error;
      });
    return { ...result, checks: preview.checks };
  } finally {
    client.close();
  }
}
