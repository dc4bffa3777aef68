import { describeObject, KubeClient, KubeObject, Manifest } from '@atoll/kube';
import { DISCOVERY_MANAGER } from '../labels';
import { DNS_PLACES } from './DnsConfig';
import { WiringEdit } from './planWiring';

/** Changes one field alone, and fails if someone else wrote the object meanwhile. */
export async function applyWiringEdit(
  client: KubeClient,
  { place, patch }: WiringEdit,
  live: KubeObject | undefined,
): Promise<void> {
  const target = live ?? (await createEmpty(client, place));
  const { resourceVersion } = target.metadata;
  await client.mergePatch(target, { metadata: { resourceVersion }, ...patch });
}

async function createEmpty(client: KubeClient, place: WiringEdit['place']): Promise<KubeObject> {
  const { type, name } = DNS_PLACES[place];
  // RBAC can narrow an apply to one name, but not a POST.
  const made = await client.apply<Manifest>({ ...type, metadata: name }, DISCOVERY_MANAGER);
  if (made.data ?? made.spec) throw new Error(`${describeObject(made)} appeared meanwhile`);
  return made;
}
