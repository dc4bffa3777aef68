import { builtinTypes, KubeClient, multiClusterTypes } from '@atoll/kube';

export const PORTS = [{ name: 'http', protocol: 'TCP', port: 80, targetPort: 8080 }];

/** Services, exports and imports in one namespace of a cluster that has no pods. */
export class Workloads {
  constructor(cluster, namespace) {
    Object.assign(this, { cluster, namespace, admin: new KubeClient(cluster.connection) });
  }

  in(namespace) {
    return Object.assign(Object.create(Workloads.prototype), this, { namespace });
  }

  named(name) {
    return { namespace: this.namespace, name };
  }

  /** An address in the cluster's pod range. */
  address(host) {
    return this.cluster.podCidr.replace('0.0/16', `${host >> 8}.${host & 255}`);
  }

  write(object) {
    return this.admin.apply(object, 'test');
  }

  createNamespace() {
    return this.write({ ...builtinTypes.namespace, metadata: { name: this.namespace } });
  }

  exportOf(name, { annotations, spec } = {}) {
    const metadata = { ...this.named(name), annotations };
    return { ...multiClusterTypes.serviceExport, metadata, spec };
  }

  setEndpoints(name, addresses, { ready = true, slice = name } = {}) {
    return this.write({
      ...builtinTypes.endpointSlice,
      metadata: { ...this.named(slice), labels: { 'kubernetes.io/service-name': name } },
      addressType: 'IPv4',
      ports: [{ name: 'http', port: 8080 }],
      endpoints: addresses.map(address => ({ addresses: [address], conditions: { ready } })),
    });
  }

  async serve(name, spec = {}) {
    const metadata = this.named(name);
    await this.write({ ...builtinTypes.service, metadata, spec: { ports: PORTS, ...spec } });
    await this.setEndpoints(name, [this.address(5)]);
  }

  async offer(name, spec, exportOptions) {
    await this.serve(name, spec);
    await this.write(this.exportOf(name, exportOptions));
  }

  importOf(name) {
    return this.admin.get(multiClusterTypes.serviceImport, this.named(name));
  }

  async conditions(name) {
    const live = await this.admin.get(multiClusterTypes.serviceExport, this.named(name));
    return live?.status?.conditions ?? [];
  }

  async reasons(name) {
    return Object.fromEntries((await this.conditions(name)).map(each => [each.type, each.reason]));
  }

  async madeFor(name) {
    const labelSelector = `multicluster.kubernetes.io/service-name=${name}`;
    const selection = { namespace: this.namespace, labelSelector };
    return {
      import: await this.importOf(name),
      services: (await this.admin.list(builtinTypes.service, selection)).items,
      slices: (await this.admin.list(builtinTypes.endpointSlice, selection)).items,
    };
  }

  /** The ready addresses that kube-proxy would balance the import's IP over. */
  async backends(name) {
    return (await this.madeFor(name)).slices
      .filter(slice => slice.ports?.length)
      .flatMap(slice => slice.endpoints ?? [])
      .filter(endpoint => endpoint.conditions.ready)
      .flatMap(endpoint => endpoint.addresses)
      .toSorted();
  }
}

export const NOTHING = { import: undefined, services: [], slices: [] };
/** While a grant lasts, the Service that holds the ClusterSet IP stays. */
export const ONLY_THE_IP = { ...NOTHING, services: [{ kind: 'Service' }] };
