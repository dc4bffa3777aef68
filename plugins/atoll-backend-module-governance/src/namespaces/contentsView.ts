import { NamespaceContents, ProjectNamespace } from '@atoll/backstage-plugin-atoll-common';
import { readyClient, RequestContext } from '@atoll/backstage-plugin-atoll-node';
import { KubeObject, messageOf } from '@atoll/kube';

const TYPES = [
  ...['Deployment', 'StatefulSet', 'DaemonSet'].map(kind => ({ apiVersion: 'apps/v1', kind })),
  ...['CronJob', 'Job'].map(kind => ({ apiVersion: 'batch/v1', kind })),
  ...['Pod', 'PersistentVolumeClaim'].map(kind => ({ apiVersion: 'v1', kind })),
];

/** What deleting a namespace would destroy. A workload stands for the pods and jobs that it makes. */
export async function contentsView(
  { metadata: { name: namespace }, status }: ProjectNamespace,
  context: RequestContext,
): Promise<NamespaceContents> {
  async function objectsOn(cluster: string): Promise<string[]> {
    const client = await readyClient(context, cluster);
    const lists = TYPES.map(async type =>
      (await client.list<KubeObject>(type, { namespace, metadataOnly: true })).items
        .filter(
          ({ metadata }) => !/^(Pod|Job)$/.test(type.kind) || !metadata.ownerReferences?.length,
        )
        .map(({ metadata }) => `${type.kind} ${metadata.name}`),
    );
    return (await Promise.all(lists)).flat();
  }

  const items = (status.clusters ?? [])
    .filter(each => each.held)
    .map(({ name: cluster }) =>
      objectsOn(cluster).then(
        objects => ({ cluster, objects }),
        (error: unknown) => ({ cluster, problem: messageOf(error) }),
      ),
    );
  return { items: await Promise.all(items) };
}
