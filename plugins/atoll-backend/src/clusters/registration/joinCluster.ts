import { clusterKind, parseInput } from '@atoll/backstage-plugin-atoll-common';
import { messageOf } from '@atoll/kube';
import { ConflictError } from '@backstage/errors';
import { z } from 'zod';
import { IntentWriter } from '../../resources/IntentWriter';
import { JoinTokenRow } from '../../store/rows';
import { onboardCluster, OnboardingParts } from '../onboarding/onboardCluster';
import { LoopbackPort } from '../connectors/LoopbackPort';
import { ConnectorTunnel } from '../connectors/ConnectorTunnel';

const credentialSchema = z.object({ ca: z.string(), token: z.string().regex(/^[!-~]+$/) });

function noteProblem(
  parts: OnboardingParts,
  { cluster: name, issued_by }: JoinTokenRow,
  problem: string,
) {
  return parts.store.write(async transaction => {
    const registration = (await transaction.get(clusterKind, { name }))?.status.registration;
    if (!registration) return;
    const writer = new IntentWriter(transaction, parts.registry, issued_by);
    await writer.patchStatus(clusterKind, { name }, { registration: { ...registration, problem } });
  });
}

/** Onboards a cluster through its connector's new tunnel, and spends the token. A refusal does not spend it. */
export async function joinCluster(
  parts: OnboardingParts,
  tunnel: ConnectorTunnel,
  token: JoinTokenRow,
  keyHash: string,
): Promise<void> {
  const { cluster: name } = token;
  const port = new LoopbackPort(async () => tunnel.open());
  try {
    const connection = {
      ...parseInput(credentialSchema, JSON.parse(await tunnel.ask('/credential'))),
      server: await port.url,
      serverName: 'kubernetes.default.svc',
      label: `${name} through its connector`,
    };
    await onboardCluster(parts, {
      name,
      actor: token.issued_by,
      mode: 'registered',
      replaces: (await parts.store.get(clusterKind, { name }))?.status.registration?.replaces,
      connection,
      async alsoWrite(transaction) {
        if (!(await parts.connectors.findJoinToken(token.hash, transaction))) {
          throw new ConflictError('The join command was used or revoked meanwhile');
        }
        await parts.connectors.deleteJoinToken(transaction, name);
        await parts.connectors.saveKey(transaction, name, keyHash);
      },
    });
  } catch (error) {
    await noteProblem(parts, token, `${messageOf(error)}. Then run the join command again`);
    throw error;
  } finally {
    port.close();
  }
}
