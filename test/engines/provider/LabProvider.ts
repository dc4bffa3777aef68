import { builtinTypes, kubeType, readSecretKey, WatchCache, WorkQueue } from '@atoll/kube';
import { parse } from 'yaml';
import { looseCrd } from '../../lab/clusters/looseCrd';
import { CAPI } from '../../lab/engines/engineCrds';
import { MANAGER, nameOf } from '../../lab/engines/StandIn';
import { Balancer } from './Balancer';

const API_VERSION = 'infrastructure.cluster.x-k8s.io/v1';
const FINALIZER = 'lab.atoll.dev/infrastructure';

export const PROVIDER_CRDS = ['LabCluster', 'LabMachine']
  .flatMap(kind => [kind, `${kind}Template`])
  .map(kind => looseCrd(API_VERSION, kind, `${kind.toLowerCase()}s`))
  .map(crd => ({ ...crd, metadata: { ...crd.metadata, labels: { [CAPI]: 'v1' } } }));

/** What cloud-init does with the two sections that the kubeadm bootstrap provider writes. */
async function runCloudConfig(host, text) {
  const { write_files: files, runcmd: commands } = parse(text);
  for (const { path, content, permissions } of files) await host.write(path, content, permissions);
  await host.sh([...commands, 'test -f /run/cluster-api/bootstrap-success.complete'].join('\n'));
}

/** An infrastructure provider for Cluster API, whose machines are the lab's. */
export class LabProvider {
  balancers = new Map();
  /** Why machines did not start. */
  failures = [];
  #stops = [];

  constructor(kube, hosts, address) {
    Object.assign(this, { kube, hosts, address });
    this.#control('LabCluster', 'Cluster', this.#makeCluster, this.#endCluster);
    this.#control('LabMachine', 'Machine', this.#makeMachine, this.#endMachine);
  }

  async stop() {
    for (const balancer of this.balancers.values()) balancer.close();
    await Promise.all(this.#stops.map(stop => stop()));
  }

  #makeCluster = async (_, cluster) => {
    const { name } = cluster.metadata;
    if (!this.balancers.has(name))
      this.balancers.set(name, await new Balancer().listen(this.address));
    return {
      spec: { controlPlaneEndpoint: this.balancers.get(name).endpoint },
      status: { failureDomains: ['a', 'b'].map(name => ({ name, controlPlane: true })) },
    };
  };

  #endCluster = cluster => {
    this.balancers.get(cluster)?.close();
    this.balancers.delete(cluster);
  };

  #makeMachine = async ({ metadata: { namespace, name } }, { metadata, spec }) => {
    const secret = spec.bootstrap.dataSecretName;
    if (!secret) return undefined;
    if (!this.hosts.running.has(name)) {
      const data = await this.kube.get(builtinTypes.secret, { namespace, name: secret });
      const balancer =
        'cluster.x-k8s.io/control-plane' in metadata.labels
          ? this.balancers.get(spec.clusterName)
          : undefined;
      try {
        const host = await this.hosts.start(name, spec.version);
        if (balancer?.isEmpty) balancer.add(host.address);
        await runCloudConfig(host, readSecretKey(data, 'value'));
        balancer?.add(host.address);
      } catch (error) {
        console.error(error.message);
        this.failures.push(error.message);
      }
    }
    const addresses = [{ type: 'InternalIP', address: this.hosts.running.get(name).address }];
    return { spec: { providerID: `lab://${name}` }, status: { addresses } };
  };

  #endMachine = async (cluster, name) => {
    this.balancers.get(cluster)?.remove(this.hosts.running.get(name)?.address);
    await this.hosts.destroy(name);
  };

  #control(kind, ownerKind, make, end) {
    const { kube } = this;
    const type = kubeType(API_VERSION, kind);
    const queue = new WorkQueue({
      maxRetryMs: 2_000,
      onError: () => {},
      async work(key) {
        const [namespace, name] = key.split('/');
        const object = await kube.get(type, { namespace, name });
        if (!object) return undefined;
        const { deletionTimestamp, labels, ownerReferences = [] } = object.metadata;
        if (deletionTimestamp) {
          await end(labels['cluster.x-k8s.io/cluster-name'], name);
          return void (await kube.mergePatch(object, { metadata: { finalizers: [] } }));
        }
        if (object.status?.initialization?.provisioned) return undefined;
        await kube.mergePatch(object, { metadata: { finalizers: [FINALIZER] } });
        const ref = ownerReferences.find(each => each.kind === ownerKind);
        const owner =
          ref && (await kube.get(kubeType(CAPI, ownerKind), { namespace, name: ref.name }));
        const made = owner && (await make(object, owner));
        if (!made) return { requeueAfterMs: 500 };
        await kube.mergePatch(object, { spec: made.spec });
        const status = { ...made.status, initialization: { provisioned: true } };
        await kube.apply({ ...nameOf(object), status }, MANAGER, 'status');
        return undefined;
      },
    });
    const cache = new WatchCache(kube, type).onObject(({ metadata }) =>
      queue.add(`${metadata.namespace}/${metadata.name}`),
    );
    this.#stops.push(() => (cache.stop(), queue.stop()));
  }
}
