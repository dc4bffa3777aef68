import {
  Cluster,
  clusterKind,
  extensionInstallKind,
  extensionRolloutKind,
  ReleaseSpec,
  Resource,
} from '@atoll/backstage-plugin-atoll-common';
import { hashOf, isSame } from '@atoll/kube';
import { newReference, SecretStore } from '../credentials/SecretStore';
import { HistoryRow, SnapshotRow } from '../store/rows';
import { Store } from '../store/Store';
import { variablesOf, withVariables } from './classVariables';
import { HasValues, hideSecrets, referencesIn } from './secretValues';

const DONE = { name: 'values named like secrets', body: '"hidden"' };
const HELM_RELEASE_KINDS = [extensionInstallKind.kind, extensionRolloutKind.kind];
const KINDS = [...HELM_RELEASE_KINDS, clusterKind.kind];

/** Migrates the values that were stored in clear though they are named like secrets. It needs the encryption key. */
export async function hideStoredSecrets(store: Store, secrets: SecretStore): Promise<void> {
  if (await store.db<SnapshotRow>('snapshots').where({ name: DONE.name }).first()) return;
  await store.write(async transaction => {
    const { db } = transaction;
    // A rollout and its installs must go on having the same spec.
    const references = new Map<string, string>();
    const values = new Map<string, string>();
    const hide = <Spec extends HasValues>(spec: Spec) =>
      hideSecrets(spec, [], (json, path) => {
        const key = JSON.stringify([path, json]);
        const reference = references.get(key) ?? newReference();
        references.set(key, reference);
        values.set(reference, json);
        return reference;
      });
    const hiddenHelmRelease = (each: Resource) => ({
      ...each,
      spec: hide(each.spec as ReleaseSpec),
    });
    const hiddenCluster = (each: Cluster) =>
      withVariables(each, hide({ values: variablesOf(each) }).values);
    const hidden = (each: Resource) =>
      each.kind === clusterKind.kind ? hiddenCluster(each as Cluster) : hiddenHelmRelease(each);

    for (const before of HELM_RELEASE_KINDS.flatMap(kind => store.cache.list(kind))) {
      const after = hiddenHelmRelease(before);
      const added = [...referencesIn(after.spec.values).values()].filter(each => values.has(each));
      const status = { ...after.status, wereClear: added.map(each => hashOf(each)) };
      if (added.length) await transaction.saveStatus({ ...after, status });
    }
    for (const before of await transaction.list(clusterKind)) {
      const after = hiddenCluster(before);
      if (!isSame(after.spec, before.spec)) await transaction.saveStatus(after);
    }
    await secrets.save(transaction, values);

    const rewrite = (json: string | null) =>
      json && JSON.stringify(hidden(JSON.parse(json) as Resource));
    for (const row of await db<HistoryRow>('history').whereIn('kind', KINDS)) {
      const [before, after] = [rewrite(row.before), rewrite(row.after)];
      if (before !== row.before || after !== row.after)
        await db<HistoryRow>('history').where({ revision: row.revision }).update({ before, after });
    }
    await db<SnapshotRow>('snapshots').insert(DONE).onConflict('name').ignore();
  });
}
