import { builtinTypes, KubeClient, multiClusterTypes } from '@atoll/kube';
import { Question } from './parseQuestion';

/** What one cluster has of a service, as its exporter and as its importer. */
export async function readService(client: KubeClient, { namespace, service: name }: Question) {
  const slices = async (label: string) =>
    (
      await client.list(builtinTypes.endpointSlice, {
        namespace,
        labelSelector: `${label}=${name}`,
      })
    ).items;
  const [home, service, serviceExport, serviceImport, own, imported] = await Promise.all([
    client.get(builtinTypes.namespace, { name: namespace }),
    client.get(builtinTypes.service, { namespace, name }),
    client.get(multiClusterTypes.serviceExport, { namespace, name }),
    client.get(multiClusterTypes.serviceImport, { namespace, name }),
    slices('kubernetes.io/service-name'),
    slices('multicluster.kubernetes.io/service-name'),
  ]);
  const countReady = (list: typeof own) =>
    list.flatMap(slice => slice.endpoints ?? []).filter(each => each.conditions?.ready !== false)
      .length;
  return {
    hasNamespace: Boolean(home),
    service,
    serviceExport,
    serviceImport,
    readyEndpoints: countReady(own),
    importedEndpoints: countReady(imported),
  };
}

export type ServiceFacts = Awaited<ReturnType<typeof readService>>;
