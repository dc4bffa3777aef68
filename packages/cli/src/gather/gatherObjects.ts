import { CALLS_LABEL, LOCAL_STATE, MESH_NAMESPACE as namespace } from '@atoll/broker';
import {
  builtinTypes,
  KubeClient,
  KubeObject,
  KubeType,
  kubeType,
  listIfAny,
  multiClusterTypes,
  Selection,
} from '@atoll/kube';
import { CALICO_APIS, KUBE_PROXY } from '@atoll/onboarding';
import { Member } from '../mesh/findMembers';
import {
  dnsFields,
  eventFields,
  fieldsOf,
  kubeProxyFields,
  nodeFields,
  podFields,
  sliceFields,
  workloadFields,
} from './namedFields';
import { Report } from './Report';

const { configMap, daemonSet, deployment, endpointSlice, lease, node, pod, service } = builtinTypes;
const { serviceExport, serviceImport } = multiClusterTypes;
const DNS_CONFIG_MAPS = ['coredns', 'coredns-custom', 'kube-dns'];
const CLUSTER_DNS = { namespace: 'kube-system', labelSelector: 'k8s-app=kube-dns' };
const OF_SERVICE_IMPORTS = { labelSelector: 'multicluster.kubernetes.io/service-name' };

const named = (place: string, name: string) => ({
  namespace: place,
  fieldSelector: `metadata.name=${name}`,
});
const specAndStatus = (object: KubeObject) => fieldsOf(object, 'spec', 'status');

/** One request for each namespace, however many of its Services are exported. */
function behindExports(exports: KubeObject[]) {
  const byNamespace = Map.groupBy(exports, each => each.metadata.namespace);
  return [...byNamespace].map(([place, own]) => ({
    namespace: place,
    labelSelector: `kubernetes.io/service-name in (${own.map(each => each.metadata.name).join()})`,
  }));
}

async function listAll<T extends KubeObject>(
  client: KubeClient,
  type: KubeType<T>,
  selections: Selection[],
): Promise<T[]> {
  const lists = [];
  for (const selection of selections) lists.push((await client.list(type, selection)).items);
  return lists.flat();
}

/** Writes a member's objects, one file for each kind. Gives those that say what to read on its nodes. */
export async function gatherObjects({ client, cluster }: Member, report: Report) {
  const copy = async <T extends KubeObject>(
    name: string,
    type: KubeType<T>,
    selections: Selection[],
    fields: (object: T) => unknown,
  ) =>
    (await report.attempt(`${cluster}: ${name}`, async () => {
      const items = await listAll(client, type, selections);
      await report.addYaml(['members', cluster, `${name}.yaml`], items.map(fields));
      return items;
    })) ?? [];

  const copyCalico = (kind: string) =>
    report.attempt(`${cluster}: Calico's ${kind}`, async () => {
      for (const api of CALICO_APIS) {
        const items = await listIfAny(client, kubeType(api, kind));
        const path = ['members', cluster, `calico-${kind.toLowerCase()}.yaml`];
        const specs = items.map(each => fieldsOf(each, 'spec'));
        if (specs.length) return report.addYaml(path, specs);
      }
    });

  const own = [{ namespace }];
  const dns = DNS_CONFIG_MAPS.map(name => named('kube-system', name));
  const [nodes, pods] = await Promise.all([
    copy('nodes', node, [{}], nodeFields),
    copy('pods', pod, own, podFields),
    copy('daemonsets', daemonSet, own, workloadFields),
    copy('deployments', deployment, own, workloadFields),
    copy('services', service, own, specAndStatus),
    copy('events', kubeType('v1', 'Event'), own, eventFields),
    copy('leases', lease, own, specAndStatus),
    copy(LOCAL_STATE, configMap, [named(namespace, LOCAL_STATE)], each => fieldsOf(each, 'data')),
    copy('serviceexports', serviceExport, [{}], each =>
      fieldsOf(each, 'spec.exportedLabels', 'status'),
    ).then(exports => copy('exported-slices', endpointSlice, behindExports(exports), sliceFields)),
    copy('serviceimports', serviceImport, [{}], specAndStatus),
    copy('imported-services', service, [OF_SERVICE_IMPORTS], specAndStatus),
    copy('imported-slices', endpointSlice, [OF_SERVICE_IMPORTS], sliceFields),
    copy('call-rules', configMap, [{ namespace, labelSelector: CALLS_LABEL }], each =>
      fieldsOf(each, 'data'),
    ),
    copy('dns', configMap, dns, dnsFields),
    copy('dns-pods', pod, [CLUSTER_DNS], podFields),
    copyCalico('IPPool'),
    copyCalico('BlockAffinity'),
    copy('kube-proxy', configMap, [named(KUBE_PROXY.namespace, KUBE_PROXY.name)], kubeProxyFields),
  ]);
  return { nodes, pods };
}
