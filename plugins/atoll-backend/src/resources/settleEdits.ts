import {
  describeResource,
  Resource,
  Unconfirmed,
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
 * Carries out what a person's edits do to other things. It comes after all of them, since a later
 * one may make up for an earlier.
 */
export async function carryOutEffects<T extends Resource>(
  registry: KindRegistry,
  transaction: StoreTransaction,
  edits: Edit<T>[],
  actor: string,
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
  return results;
}

export const questionsOf = (results: WriteResult[]): Unconfirmed[] =>
  results.flatMap(({ resource: { kind, metadata }, destroys }) =>
    destroys
      ? {
          name: metadata.name,
          warning: `With this change of ${describeResource(kind, metadata)}, ${listSome(destroys)}`,
        }
      : [],
  );

export function requireConsent(questions: Unconfirmed[], { dryRun, confirm = '' }: Consent): void {
  const unconfirmed = questions.filter(each => !confirm.split(',').includes(each.name));
  if (unconfirmed.length && !dryRun) throw new UnconfirmedError(unconfirmed);
}

/** Carries out the edits' effects, and throws if one that destroys is not confirmed. */
export async function settleEdits<T extends Resource>(
  registry: KindRegistry,
  transaction: StoreTransaction,
  edits: Edit<T>[],
  consent: Consent,
): Promise<WriteResult<T>[]> {
  const results = await carryOutEffects(registry, transaction, edits, consent.actor);
  requireConsent(questionsOf(results), consent);
  return results;
}
