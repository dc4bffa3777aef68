import { setTimeout as delay } from 'node:timers/promises';
import { builtinTypes, KubeType, kubeType, MANAGED_LABEL, multiClusterTypes } from '@atoll/kube';
import { ClusterContext } from '../runtime/Agent';
import { COREDNS_CONFIG_MAP, editCorefile } from './corefile/CorefileKeeper';
import { unwireCorefile } from './corefile/wireCorefile';
import { importKeyOf } from './names';

const POLL_MS = 250;

/** Takes out what discovery put into the cluster. The chart runs it before an uninstall. */
export async function leaveClusterSet(context: ClusterContext): Promise<void> {
  const { local, log } = context;
  await stopDiscovery(context);

  const coredns = await local.get(builtinTypes.configMap, COREDNS_CONFIG_MAP);
  if (coredns) await editCorefile(local, coredns, unwireCorefile);

  const types: KubeType[] = [
    multiClusterTypes.serviceImport,
    builtinTypes.endpointSlice,
    builtinTypes.service,
  ];
  for (const type of types) {
    const { items } = await local.list(type, { labelSelector: MANAGED_LABEL, metadataOnly: true });
    for (const object of items.filter(importKeyOf)) await local.delete(object);
  }
  log.info('Removed the imports and the Corefile entry');
}

/** While it runs, it would put everything back. */
async function stopDiscovery({ local, namespace }: ClusterContext): Promise<void> {
  const metadata = { namespace, name: 'atoll-discovery' };
  await local.delete({ ...builtinTypes.deployment, metadata });
  const running = {
    namespace,
    labelSelector: 'app.kubernetes.io/component=discovery',
    fieldSelector: 'status.phase=Running',
  };
  while ((await local.list(kubeType('v1', 'Pod'), running)).items.length) await delay(POLL_MS);
}
