import { builtinTypes, KubeClient, Service } from '@atoll/kube';
import { amountOf, sum } from '../quota/budget';
import { isRunning, podUsage } from './podUsage';

type Claim = {
  spec: { storageClassName?: string; resources?: { requests?: { storage?: string } } };
};

const count = (items: unknown[]) => amountOf(String(items.length));

/** What a namespace uses of a ResourceQuota key, which Kubernetes tells only once there is a quota. */
export async function measureUsage(
  client: KubeClient,
  namespace: string,
  key: string,
): Promise<bigint> {
  async function list<T>(plural: string, group = '', headers = {}): Promise<T[]> {
    const api = group
      ? `/apis/${(await client.request<{ preferredVersion: { groupVersion: string } }>('GET', `/apis/${group}`)).preferredVersion.groupVersion}`
      : '/api/v1';
    return (
      (
        await client.request<{ items: T[] | null }>(
          'GET',
          `${api}/namespaces/${namespace}/${plural}`,
          { headers },
        )
      ).items ?? []
    );
  }

  const storage =
    /^(?:(.+)\.storageclass\.storage\.k8s\.io\/)?(requests\.storage|persistentvolumeclaims)$/.exec(
      key,
    );
  if (storage) {
    const claims = (await list<Claim>('persistentvolumeclaims')).filter(
      ({ spec }) => !storage[1] || spec.storageClassName === storage[1],
    );
    return storage[2] === 'persistentvolumeclaims'
      ? count(claims)
      : sum(claims.map(({ spec }) => amountOf(spec.resources?.requests?.storage)));
  }
  if (key.startsWith('services.')) {
    const specs = (await list<Service>('services')).map(service => service.spec ?? {});
    return key === 'services.loadbalancers'
      ? count(specs.filter(spec => spec.type === 'LoadBalancer'))
      : count(specs.flatMap(spec => spec.ports ?? []).filter(port => port.nodePort));
  }
  if (/^(count\/.+|configmaps|replicationcontrollers|resourcequotas|secrets|services)$/.test(key)) {
    const [plural = '', ...group] = key.replace('count/', '').split('.');
    const accept = 'application/json;g=meta.k8s.io;v=v1;as=PartialObjectMetadataList';
    return count(await list(plural, group.join('.'), { accept }));
  }
  const pods = (await client.list(builtinTypes.pod, { namespace })).items.filter(isRunning);
  return key === 'pods' ? count(pods) : sum(pods.map(pod => podUsage(pod, key)));
}
