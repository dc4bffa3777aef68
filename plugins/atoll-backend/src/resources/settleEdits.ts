import {
  describeResource,
  Resource,
  UnconfirmedError,
  WriteResult,
} from '@atoll/backstage-plugin-atoll-common';
import { listSome } from '@atoll/backstage-plugin-atoll-node';
import { KindRegistry } from '../kinds/KindRegistry';
import { StoreTransaction } from '../store/StoreTransaction';
import { IntentWriter } from './IntentWriter';

export interface Edit<T = Resource> extends WriteResult<T> {
  previous?: T;
}

export interface Consent {
  actor: string;
  dryRun?: boolean;
  /** Resources' names, separated by commas. */
  confirm?: string;
}

/**
 * Carries out what a person's edits do to other things, and throws if one that destroys is not
 * confirmed. It comes after all of them, since a later one may make up for an earlier.
 */
export async function settleEdits<T extends Resource>(
  registry: KindRegistry,
  transaction: StoreTransaction,
  edits: Edit<T>[],
  { actor, dryRun, confirm = '' }: Consent,
): Promise<WriteResult<T>[]> {
  const writer = new IntentWriter(transaction, registry, actor);
  const batch = edits.map(each => each.resource);
  const results = [];
  for (const { previous, ...result } of edits) {
    const current = previous && (await transaction.get(previous, previous.metadata));
    const effects =
      current && result.outcome === 'configured'
        ? await registry.effectsOf(previous, current, transaction, batch)
        : [];
    for (const effect of effects) await effect.detach(writer);
    const destroys = effects.filter(each => !each.isRoutine).map(each => each.effect);
    results.push({ ...result, destroys: destroys.length ? destroys : undefined });
  }

  const unconfirmed = results.flatMap(({ resource: { kind, metadata }, destroys }) =>
    destroys && !dryRun && !confirm.split(',').includes(metadata.name)
      ? {
          name: metadata.name,
          warning: `With this change of ${describeResource(kind, metadata)}, ${listSome(destroys)}`,
        }
      : [],
  );
  if (unconfirmed.length) throw new UnconfirmedError(unconfirmed);
  return results;
}
