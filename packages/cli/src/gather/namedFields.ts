import { Cluster, ClusterSet, ExtensionInstall } from '@atoll/backstage-plugin-atoll-common';
import { ConfigMap, DaemonSet, Deployment, KubeNode, KubeObject, Pod } from '@atoll/kube';
import pick from 'lodash/pick';
import pickBy from 'lodash/pickBy';
import { parseDocument } from 'yaml';
import { outlineCorefile } from './outlineCorefile';

// What the archive takes of each kind. Other programs put secrets in annotations, variables and
// arguments, so a field that is not named here stays out.

type PodSpec = NonNullable<Pod['spec']>;
type Described = { kind: string; metadata: { annotations?: Record<string, string> } };

/** The kind, the metadata and the fields at these paths. */
export function fieldsOf(object: Described, ...paths: string[]) {
  const { kind, metadata } = object;
  return {
    kind,
    metadata: {
      ...pick(metadata, 'name', 'namespace', 'uid', 'generation', 'labels'),
      ...pick(metadata, 'creationTimestamp', 'deletionTimestamp', 'finalizers'),
      annotations:
        metadata.annotations &&
        pickBy(metadata.annotations, (_, key) => key.startsWith('atoll.dev/')),
    },
    ...pick(object, paths),
  };
}

const under = (parent: string, names: string[]) => names.map(name => `${parent}.${name}`);

function podSpecFields(spec: PodSpec | undefined) {
  const containerFields = (container: PodSpec['containers'][number]) => ({
    ...pick(container, 'name', 'image', 'ports', 'resources', 'securityContext', 'volumeMounts'),
    env: container.env?.map(each => (each.name.startsWith('ATOLL_') ? each : { name: each.name })),
  });
  return {
    ...pick(spec, 'nodeName', 'nodeSelector', 'tolerations', 'hostNetwork', 'priorityClassName'),
    ...pick(spec, 'serviceAccountName', 'securityContext'),
    initContainers: spec?.initContainers?.map(containerFields),
    containers: spec?.containers.map(containerFields),
  };
}

export const podFields = (pod: Pod) => ({
  ...fieldsOf(pod, 'status'),
  spec: podSpecFields(pod.spec),
});

export const workloadFields = (workload: DaemonSet | Deployment) => ({
  ...fieldsOf(workload, 'status'),
  spec: {
    ...pick(workload.spec, 'replicas', 'strategy', 'updateStrategy', 'minReadySeconds'),
    template: { spec: podSpecFields(workload.spec?.template.spec) },
  },
});

export const nodeFields = (node: KubeNode) =>
  fieldsOf(
    node,
    ...under('spec', ['podCIDRs', 'taints', 'unschedulable']),
    ...under('status', ['addresses', 'allocatable', 'conditions', 'nodeInfo']),
  );

export const nodeVersions = ({ status }: KubeNode) =>
  pick(status?.nodeInfo, [
    ...['kubeletVersion', 'kernelVersion', 'osImage'],
    ...['architecture', 'containerRuntimeVersion'],
  ]);

export const eventFields = (event: KubeObject) =>
  pick(event, [
    ...['type', 'reason', 'message', 'count', 'series', 'firstTimestamp', 'lastTimestamp'],
    ...['eventTime', 'source', 'involvedObject.kind', 'involvedObject.name'],
  ]);

export const sliceFields = (slice: KubeObject) =>
  fieldsOf(slice, 'addressType', 'ports', 'endpoints');

/** Of a broker's record. Its schema is Atoll's own, but a team chooses what annotations it exports. */
export const recordFields = (record: KubeObject & { spec?: unknown }) => ({
  ...fieldsOf(record),
  spec: pickBy(record.spec ?? {}, (_, key) => key !== 'annotations'),
});

/** The ConfigMap also contains a kubeconfig. */
export function kubeProxyFields(configMap: ConfigMap) {
  const config: unknown = parseDocument(configMap.data?.['config.conf'] ?? '').toJS();
  return {
    ...fieldsOf(configMap),
    config: pick(config, [
      ...['mode', 'clusterCIDR', 'bindAddress', 'nodePortAddresses', 'featureGates', 'conntrack'],
      ...['detectLocalMode', 'detectLocal', 'iptables', 'nftables', 'ipvs'],
    ]),
  };
}

function dnsEntry(key: string, text: string): string {
  if (key === 'Corefile' || key.endsWith('.server')) return outlineCorefile(text);
  if (key.endsWith('.override')) return outlineCorefile(text, { isInsideServer: true });
  return ['stubDomains', 'upstreamNameservers'].includes(key) ? text : 'left out';
}

export const dnsFields = (configMap: ConfigMap) => ({
  ...fieldsOf(configMap),
  data: Object.fromEntries(
    Object.entries(configMap.data ?? {}).map(([key, text]) => [key, dnsEntry(key, text)]),
  ),
});

export const clusterSetFields = (set: ClusterSet) => fieldsOf(set, 'spec', 'status');

export const clusterFields = (cluster: Cluster) =>
  fieldsOf(
    cluster,
    ...under('spec', ['role', 'network', 'mesh', 'images']),
    ...under('spec.provision', ['provider', 'class', 'version', 'workers', 'clusterSet']),
    'status',
  );

/** Only for the mesh's own installs, whose `values` the hub writes. */
export const installFields = (install: ExtensionInstall) =>
  fieldsOf(
    install,
    ...under('spec', ['extension', 'version', 'cluster', 'namespace', 'values']),
    ...under('spec', ['managedElsewhere', 'rollBackAfterSeconds']),
    'status',
  );
