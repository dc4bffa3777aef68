import { setTimeout as delay } from 'node:timers/promises';
import { builtinTypes, KubeType, kubeType, MANAGED_LABEL, multiClusterTypes } from '@atoll/kube';
import { ClusterContext } from '../runtime/Agent';
import { importKeyOf } from './names';
import { applyWiringEdit, DNS_NAMESPACE, DNS_SERVICE } from './wiring/applyWiringEdit';
import { DNS_CONFIG_MAPS, DnsConfig, planWiring } from './wiring/planWiring';

const POLL_MS = 250;

/** Takes out what discovery put into the cluster. The chart runs it before an uninstall. */
export async function leaveClusterSet(context: ClusterContext): Promise<void> {
  const { local, log } = context;
  await stopDiscovery(context);

  await unwireDns(context);

  const types: KubeType[] = [
    multiClusterTypes.serviceImport,
    builtinTypes.endpointSlice,
    builtinTypes.service,
  ];
  for (const type of types) {
    const { items } = await local.list(type, { labelSelector: MANAGED_LABEL, metadataOnly: true });
    for (const object of items.filter(importKeyOf)) await local.delete(object);
  }
  log.info('Removed the imports and the DNS wiring');
}

async function unwireDns({ local, namespace }: ClusterContext): Promise<void> {
  const config: DnsConfig = {};
  for (const name of DNS_CONFIG_MAPS) {
    config[name] = await local.get(builtinTypes.configMap, { namespace: DNS_NAMESPACE, name });
  }
  const service = await local.get(builtinTypes.service, { namespace, name: DNS_SERVICE });
  const { edits } = planWiring('auto', config, service?.spec?.clusterIP ?? '', { isLeaving: true });
  for (const edit of edits) await applyWiringEdit(local, edit, config[edit.name]);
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
