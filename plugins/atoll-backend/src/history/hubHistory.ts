import { HistoryEntry } from '@atoll/backstage-plugin-atoll-common';
import { NotAllowedError } from '@backstage/errors';
import { Access, Policy } from '../access/Access';
import { KindRegistry } from '../kinds/KindRegistry';
import { Store } from '../store/Store';
import { readHistory } from './readHistory';

export async function hubHistory(
  { store, registry }: { store: Store; registry: KindRegistry },
  access: Access,
): Promise<HistoryEntry[]> {
  if (!access.caller.platformRole) {
    throw new NotAllowedError(
      'Only platform admins and auditors may read the history of the whole hub',
    );
  }
  const policies = new Map<string, Policy>();
  for (const { kind } of registry.all()) policies.set(kind.kind, await access.policy(kind, 'read'));
  return (await readHistory(store, {})).filter(
    entry => !policies.get(entry.kind)?.(entry.after ?? entry.before),
  );
}
