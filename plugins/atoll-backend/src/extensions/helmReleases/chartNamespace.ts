import { builtinTypes, isKubeError, KubeClient, KubeObject } from '@atoll/kube';
import { needsHost, objectsIn } from './chartObjects';
import { OrderedInstall } from './HelmReleaseOrder';
import { StoredHelmRelease } from './storedHelmRelease';

const MADE_FOR = 'atoll.dev/made-for';
const LEVEL = 'pod-security.kubernetes.io/enforce';

export async function provideNamespace({ spec }: OrderedInstall, client: KubeClient) {
  const metadata = { name: spec.namespace, annotations: { [MADE_FOR]: spec.extension } };
  if (await client.get(builtinTypes.namespace, metadata)) return;
  await client.create({ ...builtinTypes.namespace, metadata }).catch((error: unknown) => {
    if (!isKubeError(error, 409)) throw error;
  });
}

/** A cluster's default level may keep a node agent's pods out. Only a namespace that was made for the chart is opened. */
export async function admitNodeAgents(
  { spec }: OrderedInstall,
  { manifest = '', hooks = [] }: StoredHelmRelease,
  client: KubeClient,
): Promise<void> {
  const objects = [manifest, ...hooks.map(hook => hook.manifest)].flatMap(objectsIn);
  const isHere = ({ metadata }: KubeObject) =>
    (metadata.namespace || spec.namespace) === spec.namespace;
  if (!objects.filter(isHere).some(needsHost)) return;
  const live = await client.get(builtinTypes.namespace, { name: spec.namespace });
  if (live?.metadata.annotations?.[MADE_FOR] !== spec.extension || live.metadata.labels?.[LEVEL])
    return;
  await client.mergePatch(live, { metadata: { labels: { [LEVEL]: 'privileged' } } });
}
