import { builtinTypes, ConfigMap, KubeClient } from '@atoll/kube';
import { DISCOVERY_MANAGER } from '../labels';
import { WiringEdit } from './planWiring';

export const DNS_NAMESPACE = 'kube-system';
export const DNS_SERVICE = 'atoll-dns';

/** Changes one key alone, and fails if someone else wrote the ConfigMap meanwhile. */
export async function applyWiringEdit(
  client: KubeClient,
  { name, key, value }: WiringEdit,
  live: ConfigMap | undefined,
): Promise<void> {
  // RBAC can narrow an apply to one name, but not a POST.
  const empty = { ...builtinTypes.configMap, metadata: { namespace: DNS_NAMESPACE, name } };
  const target = live ?? (await client.apply<ConfigMap>(empty, DISCOVERY_MANAGER));
  if (!live && target.data) throw new Error(`${DNS_NAMESPACE}/${name} appeared meanwhile`);
  const { resourceVersion } = target.metadata;
  await client.mergePatch(target, { metadata: { resourceVersion }, data: { [key]: value } });
}
