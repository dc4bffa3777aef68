import {
  describeResource,
  parseResource,
  WriteOptions,
  WriteResult,
} from '@atoll/backstage-plugin-atoll-common';
import { KindRegistration } from '@atoll/backstage-plugin-atoll-node';
import { isSame } from '@atoll/kube';
import { ConflictError } from '@backstage/errors';
import { compact } from 'lodash';
import { z } from 'zod';
import { Access, AccessDenied } from '../access/Access';
import { forbidWrite, pauseOf } from '../access/roleRules';
import { StoreReader } from '../store/StoreReader';
import { StoreTransaction } from '../store/StoreTransaction';
import { IntentWriter } from './IntentWriter';
import { nextResource } from './nextResource';
import { requestContext, ResourceParts } from './requestContext';
import { Edit, settleEdits } from './settleEdits';
import { SourceKeeper } from './SourceKeeper';

const asPrinted = z.object({ metadata: z.object({ managedBy: z.string() }) });

/** Does all of a person's write that needs no lock, and returns the rest, to be run in a transaction. */
export async function prepareWrite(
  parts: ResourceParts,
  registration: KindRegistration,
  access: Access,
  body: unknown,
  { createOnly, source }: { createOnly?: boolean; source?: SourceKeeper } = {},
) {
  const { kind } = registration;
  const input = parseResource(kind, body);
  const described = describeResource(kind.kind, input.metadata);
  const isAsPrinted = asPrinted.safeParse(body).success;
  const create = await access.policy(kind, 'create');
  const update = await access.policy(kind, 'update');

  async function readAuthorized(reader: StoreReader) {
    const stored = await reader.get(kind, input.metadata);
    // A draft that comes back as it was printed is not meant to replace itself.
    const isReplaced =
      stored && kind.isDraft?.(stored) && !(isAsPrinted && isSame(stored.spec, input.spec));
    const previous = isReplaced ? undefined : stored;
    const denial =
      forbidWrite(access.caller, registration, { input, previous }) ??
      (previous && !createOnly ? (update(previous) ?? update(input)) : create(input));
    if (denial) throw new AccessDenied(kind, input.metadata, denial);
    return previous;
  }

  // Only those who may make the write get to ask the clusters.
  const checked = await readAuthorized(parts.store);
  const {
    verified,
    warnings,
    spec,
    secrets = new Map<string, string>(),
  } = (await registration.precheck?.(
    { input, previous: checked },
    {
      ...requestContext(parts, access),
      tryWrite: (other, document) =>
        writeOne(parts, parts.registry.require(other.kind), access, document, { dryRun: true }),
    },
  )) ?? {};
  if (spec) input.spec = spec;

  return async (transaction: StoreTransaction): Promise<Edit> => {
    const previous = await readAuthorized(transaction);
    const basis = input.metadata.resourceVersion ?? (verified && checked?.metadata.resourceVersion);
    // What `get` printed some time ago conflicts only if it would change something.
    const isChange =
      previous &&
      (verified || !isSame(nextResource(kind.kind, input, previous, { actor: '' }), previous));
    if (isChange && basis && basis !== previous.metadata.resourceVersion) {
      throw new ConflictError(`${described} has changed since you read it. Read it again`);
    }
    // A pause holds a deletion back, so it must be possible to end it.
    if (previous?.metadata.deletionTimestamp && pauseOf(input) === pauseOf(previous))
      throw new ConflictError(`${described} is being deleted`);
    if (previous && createOnly) {
      if (isSame(previous.spec, input.spec)) return { outcome: 'unchanged', resource: previous };
      throw new ConflictError(`${described} already exists, with other settings`);
    }
    const writer = new IntentWriter(transaction, parts.registry, access.caller.ref);
    await parts.secrets.save(transaction, secrets);
    const result = await writer.write(kind, input, previous, {
      verified,
      source: source?.claim(previous),
    });
    const all = compact([...(warnings ?? []), source?.whyLeftAlone(result.resource)]);
    return { ...result, warnings: all.length ? all : undefined, previous };
  };
}

/** A person's write of one resource, with all that follows from it. */
export async function writeOne(
  parts: ResourceParts,
  registration: KindRegistration,
  access: Access,
  body: unknown,
  { dryRun, confirm, createOnly }: WriteOptions & { createOnly?: boolean },
): Promise<WriteResult> {
  const write = await prepareWrite(parts, registration, access, body, { createOnly });
  const consent = { dryRun, confirm, actor: access.caller.ref };
  return parts.store.write(
    async transaction => {
      const edit = await write(transaction);
      const [result = edit] = await settleEdits(parts.registry, transaction, [edit], consent);
      return result;
    },
    { dryRun },
  );
}
