import { setTimeout as delay } from 'node:timers/promises';
import {
  builtinTypes,
  describeObject,
  KubeObject,
  KubeType,
  MANAGED_LABEL,
  multiClusterTypes,
  pausedForMs,
} from '@atoll/kube';
import { ClusterContext } from '../runtime/Agent';
import { importKeyOf } from './names';
import { applyWiringEdit } from './wiring/applyWiringEdit';
import { DNS_PLACES, DNS_SERVICE, DnsConfig, WRITTEN_PLACES } from './wiring/DnsConfig';
import { planUnwiring } from './wiring/planWiring';

const POLL_MS = 250;
// The pods of a node that is down never end.
const PATIENCE_MS = 30_000;

/** Takes out what the agents put into the cluster. The chart runs it before an uninstall. */
export async function leaveClusterSet(context: ClusterContext): Promise<void> {
  const { local, log } = context;
  // While it runs, it would put everything back.
  await remove(context, builtinTypes.deployment, ['discovery']);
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
  // Each of these cleans its node when it finds that its DaemonSet has gone.
  await remove(context, builtinTypes.daemonSet, ['gateway', 'route-agent', 'tunnel-device']);
  log.info("Removed the imports, the DNS wiring and the nodes' agents");
}

async function unwireDns({ local, namespace, log }: ClusterContext): Promise<void> {
  const live = await Promise.all(
    WRITTEN_PLACES.map(async place => {
      const { type, name } = DNS_PLACES[place];
      return [place, await local.get<KubeObject>(type, name)];
    }),
  );
  const config = Object.fromEntries(live) as DnsConfig;
  const service = await local.get(builtinTypes.service, { namespace, name: DNS_SERVICE });
  for (const edit of planUnwiring(config, service?.spec?.clusterIP ?? '')) {
    const object = config[edit.place];
    if (object && pausedForMs(object)) {
      log.warn(`${describeObject(object)} is paused, and keeps Atoll's entry`);
    } else {
      await applyWiringEdit(local, edit, object);
    }
  }
}

async function remove(
  { local, namespace, log }: ClusterContext,
  type: KubeType,
  components: string[],
) {
  for (const component of components) {
    await local.delete({ ...type, metadata: { namespace, name: `atoll-${component}` } });
  }
  const running = {
    namespace,
    labelSelector: `app.kubernetes.io/component in (${components.join()})`,
    fieldSelector: 'status.phase=Running',
  };
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const { items } = await local.list(builtinTypes.pod, running);
    if (!items.length) return;
    if (Date.now() > deadline) {
      return log.warn(`No word from the nodes ${items.map(pod => pod.spec?.nodeName).join(', ')}`);
    }
    await delay(POLL_MS);
  }
}
