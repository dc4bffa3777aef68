import { builtinTypes, KubeClient, kubeType, ObjectName } from '@atoll/kube';
import { stringify } from 'yaml';
import { containsData, objectsIn } from './chartObjects';
import { HelmReleaseRecord } from './helmReleaseRecords';
import { readStored, StoredHelmRelease, writeStored } from './storedHelmRelease';
const KEEP = 'helm.sh/resource-policy';
const claimType = kubeType('v1', 'PersistentVolumeClaim');

/** An upgrade or a rollback deletes what the chart no longer has, unless the live object says otherwise. */
export async function keepThroughChange(
  { manifest = '' }: StoredHelmRelease,
  namespace: string,
  client: KubeClient,
) {
  for (const object of objectsIn(manifest).filter(containsData)) {
    const { name, namespace: own } = object.metadata;
    const isClaim = object.kind === claimType.kind;
    const live = await client.get(object, {
      name,
      namespace: isClaim ? own || namespace : undefined,
    });
    if (live && live.metadata.annotations?.[KEEP] !== 'keep')
      await client.mergePatch(live, { metadata: { annotations: { [KEEP]: 'keep' } } });
  }
}

/** Such a StatefulSet owns its claims, and takes them along. */
async function freeClaims(name: ObjectName, client: KubeClient): Promise<void> {
  const live = await client.get(builtinTypes.statefulSet, name);
  if (!live?.spec?.volumeClaimTemplates?.length) return;
  await client.mergePatch(live, {
    spec: { persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Retain' } },
  });
  const { items } = await client.list(claimType, { namespace: name.namespace, metadataOnly: true });
  for (const claim of items) {
    const owners = claim.metadata.ownerReferences ?? [];
    const ownerReferences = owners.filter(each => each.uid !== live.metadata.uid);
    if (ownerReferences.length < owners.length)
      await client.mergePatch(claim, { metadata: { ownerReferences } });
  }
}

/** An uninstall deletes what Helm's record lists, whatever the live objects say. So they leave the record. */
export async function keepThroughUninstall(
  latest: HelmReleaseRecord,
  namespace: string,
  client: KubeClient,
) {
  const stored = await readStored(latest, client);
  const objects = objectsIn(stored.manifest ?? '');
  for (const { metadata } of objects.filter(each => each.kind === 'StatefulSet'))
    await freeClaims({ name: metadata.name, namespace: metadata.namespace || namespace }, client);
  if (!objects.some(containsData)) return;
  const others = objects.filter(each => !containsData(each));
  const manifest = others.map(each => `---\n${stringify(each, { version: '1.1' })}`).join('');
  await writeStored(latest, { ...stored, manifest }, client);
}
