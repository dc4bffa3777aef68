import { clusterKind, parseInput } from '@atoll/backstage-plugin-atoll-common';
import { messageOf } from '@atoll/kube';
import { ConflictError } from '@backstage/errors';
import { z } from 'zod';
import { Hub } from '../../Hub';
import { IntentWriter } from '../../resources/IntentWriter';
import { JoinTokenRow } from '../../store/rows';
import { onboardCluster } from '../onboarding/onboardCluster';
import { LoopbackPort } from '../tunnels/LoopbackPort';
import { Tunnel } from '../tunnels/Tunnel';

const credentialSchema = z.object({ ca: z.string(), token: z.string().regex(/^[!-~]+$/) });

function noteProblem(hub: Hub, { cluster: name, issued_by }: JoinTokenRow, problem: string) {
  return hub.store.write(async transaction => {
    const registration = (await transaction.get(clusterKind, { name }))?.status.registration;
    if (!registration) return;
    const writer = new IntentWriter(transaction, hub.registry, issued_by);
    await writer.patchStatus(clusterKind, { name }, { registration: { ...registration, problem } });
  });
}

/** Onboards a cluster through its new tunnel, and spends the token. A refusal does not spend it. */
export async function joinCluster(
  hub: Hub,
  tunnel: Tunnel,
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
    await onboardCluster(hub, {
      name,
      actor: token.issued_by,
      mode: 'registered',
      replaces: (await hub.store.get(clusterKind, { name }))?.status.registration?.replaces,
      connection,
      async alsoWrite(transaction) {
        if (!(await hub.connectors.findJoinToken(token.hash, transaction))) {
          throw new ConflictError('The join command was used or revoked meanwhile');
        }
        await hub.connectors.deleteJoinToken(transaction, name);
        await hub.connectors.saveKey(transaction, name, keyHash);
      },
    });
  } catch (error) {
    await noteProblem(hub, token, `${messageOf(error)}. Then run the join command again`);
    throw error;
  } finally {
    port.close();
  }
}
