import { ClusterFacts, VersionRange } from '@atoll/backstage-plugin-atoll-common';
import { isKubeError, KubeClient } from '@atoll/kube';
import {
  credentialExpiry,
  diagnoseConnection,
  inspectCluster,
  readVersion,
} from '@atoll/onboarding';
import { judgeVersion } from '../judgeVersion';
import { Preflight } from './Preflight';

async function gatherFacts(
  client: KubeClient,
  inspected: ClusterFacts | undefined,
  preflight: Preflight,
) {
  const reached = () =>
    preflight.pass(
      'reachability',
      `The hub reaches ${client.connection.label ?? client.connection.server}`,
    );
  const trusted = () => preflight.pass('tls', "The server's certificate is trusted");
  try {
    if (inspected) {
      // With no credential, a refusal shows that the server is there as well as an answer does.
      await readVersion(client).catch((error: unknown) => {
        if (!isKubeError(error, 401, 403)) throw error;
      });
    }
    const facts = inspected ?? (await inspectCluster(client));
    reached();
    trusted();
    return facts;
  } catch (error) {
    const { reason, message, remedy } = diagnoseConnection(error);
    if (reason === 'Unreachable') preflight.abort('reachability', message, remedy);
    reached();
    if (reason === 'BadCertificate') preflight.abort('tls', message, remedy);
    trusted();
    const expiry = credentialExpiry(client.connection);
    const why =
      expiry && expiry < new Date() ? `The credential expired at ${expiry.toISOString()}` : message;
    return preflight.abort('authentication', why, remedy);
  }
}

/** Runs the checks that need the cluster, but for that of its identity. */
export async function examineCluster(
  client: KubeClient,
  options: { inspected?: ClusterFacts; versions: VersionRange; isKnown: boolean },
  preflight: Preflight,
): Promise<ClusterFacts> {
  const facts = await gatherFacts(client, options.inspected, preflight);
  const { credentialExpiresAt: expiry, missingPermissions: missing } = facts;
  preflight.pass(
    'authentication',
    `The credential is accepted, and ${expiry ? `expires at ${expiry}` : 'states no expiry'}. Atoll uses it once`,
  );

  const { standing, message } = judgeVersion(facts.version, options.versions);
  if (standing === 'tested') {
    preflight.pass('version', message);
  } else if (standing === 'untested') {
    preflight.warn(
      'version',
      message,
      'It is accepted. To refuse such versions, set atoll.clusters.versions.max',
    );
  } else {
    // A cluster that was upgraded past the range must still be able to get a new credential.
    preflight[options.isKnown ? 'warn' : 'fail'](
      'version',
      message,
      'Use a version in that range, or change atoll.clusters.versions',
    );
  }

  if (missing.length)
    preflight.fail(
      'permissions',
      `The credential may not ${missing.join(', ')}`,
      'Import it as a cluster-admin',
    );
  else preflight.pass('permissions', "The credential may make Atoll's account");
  return facts;
}
