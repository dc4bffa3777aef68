import { randomBytes } from 'node:crypto';
import {
  Cluster,
  clusterKind,
  parseInput,
  refuse,
  registerClusterSchema,
  RegisterResult,
  WriteOptions,
} from '@atoll/backstage-plugin-atoll-common';
import { ConflictError, NotAllowedError } from '@backstage/errors';
import { Access } from '../../access/Access';
import { KindRegistry } from '../../kinds/KindRegistry';
import { IntentWriter } from '../../resources/IntentWriter';
import { Store } from '../../store/Store';
import { confirmReplacement } from '../onboarding/replaceCluster';
import { ClusterConfig, exposureOf } from '../readClusterConfig';
import { ConnectorRecords, hashSecret } from './ConnectorRecords';
import { joinCommand } from './joinCommand';

export interface RegistrationParts {
  store: Store;
  registry: KindRegistry;
  connectors: ConnectorRecords;
  config: ClusterConfig;
}

const LIFETIME_MS = 24 * 3_600_000;

/** Makes a join command. A cluster that has joined stays connected until the command is used. */
export async function registerCluster(
  parts: RegistrationParts,
  access: Access,
  body: unknown,
  { dryRun, confirm }: WriteOptions,
): Promise<RegisterResult> {
  const { ref, platformRole } = access.caller;
  if (platformRole !== 'admin')
    throw new NotAllowedError('Only platform admins may register a cluster');
  if (dryRun) refuse('dryRun', 'a registration has no dry run');
  const { name, owner, images, replace } = parseInput(registerClusterSchema, body);
  await access.require(clusterKind, 'create', { metadata: { name } });
  const exposure = exposureOf(parts.config.hubUrl);
  if (exposure)
    throw new ConflictError(`The hub's address ${exposure}. Set atoll.registration.hubUrl`);
  const token = randomBytes(32).toString('base64url');
  const expiresAt = new Date(Date.now() + LIFETIME_MS).toISOString();

  const result = await parts.store.write(async transaction => {
    const previous = await transaction.get(clusterKind, { name });
    if (previous?.spec.role === 'global') {
      throw new ConflictError(
        `${name} is the global cluster, which members must be able to dial. Import it instead`,
      );
    }
    if (previous?.spec.role === 'workload') {
      throw new ConflictError(`${name} is a workload cluster, which the hub dials by itself`);
    }
    if (replace && previous?.status.identity) confirmReplacement(name, { confirm });
    await parts.connectors.saveJoinToken(transaction, {
      cluster: name,
      hash: hashSecret(token),
      expires_at: expiresAt,
      issued_by: ref,
    });
    const spec = {
      role: 'third-party' as const,
      ...previous?.spec,
      owner: owner ?? previous?.spec.owner,
      images: images ?? previous?.spec.images,
    };
    const connection = previous?.status.connection ?? { mode: 'registered' };
    return new IntentWriter(transaction, parts.registry, ref).write(
      clusterKind,
      { metadata: { ...previous?.metadata, name }, spec },
      previous,
      {
        verified: { connection, registration: { expiresAt, replaces: replace } },
        verb: 'register',
      },
    );
  });
  return { ...result, command: joinCommand(parts.config, token, result.resource.spec.images) };
}

export function revokeJoinCommand(
  parts: RegistrationParts,
  name: string,
  actor: string,
): Promise<Cluster> {
  return parts.store.write(async transaction => {
    const cluster = await transaction.get(clusterKind, { name });
    if (!cluster?.status.registration)
      throw new ConflictError(`${name} has no unused join command`);
    await parts.connectors.deleteJoinToken(transaction, name);
    const writer = new IntentWriter(transaction, parts.registry, actor);
    const options = { verified: { registration: undefined }, verb: 'revoke-join' };
    return (await writer.write(clusterKind, cluster, cluster, options)).resource;
  });
}
