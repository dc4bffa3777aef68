import { Cluster, refuse, Step } from '@atoll/backstage-plugin-atoll-common';
import {
  findGlobalCluster,
  ReconcileContext,
  ResourceReader,
  undelivered,
  WantedObject,
} from '@atoll/backstage-plugin-atoll-node';
import {
  builtinTypes,
  hashOf,
  HUB_MANAGER,
  isKubeError,
  KubeClient,
  KubeError,
  KubeMetadata,
  KubeObject,
  KubeType,
  Manifest,
  messageOf,
  readSecretKey,
} from '@atoll/kube';

/** Tells whether the engine's object is the latest request, or one from before. */
const REQUEST_ANNOTATION = 'atoll.dev/request';

export const isAtolls = (object: KubeObject) =>
  Boolean(object.metadata.annotations?.[REQUEST_ANNOTATION]);

export function engineObject(
  type: KubeType,
  {
    labels,
    annotations,
    ...name
  }: Pick<KubeMetadata, 'namespace' | 'name' | 'labels' | 'annotations'>,
  spec: object,
): Manifest {
  const request = hashOf((labels ?? annotations) ? [spec, labels, annotations] : spec);
  return {
    ...type,
    metadata: {
      ...name,
      ...(labels && { labels }),
      annotations: { ...annotations, [REQUEST_ANNOTATION]: request },
    },
    spec,
  };
}

export function placeOf({ status: { placement } }: Cluster) {
  return { host: placement?.managementCluster ?? '', namespace: placement?.namespace };
}

export async function globalClusterOf(resources: ResourceReader): Promise<string | undefined> {
  return (await findGlobalCluster(resources))?.metadata.name;
}

/**
 * Lets the engine's own schema and webhooks judge, without storing anything.
 * The fields that the hub set before and now leaves out are dropped, as they will be, except in an adoption.
 */
export async function dryRun<T extends KubeObject>(
  client: KubeClient,
  engine: string,
  manifest: Manifest,
  isAdopting = false,
): Promise<T> {
  try {
    return await client.tryApply<T>(manifest, isAdopting ? 'atoll-adoption' : HUB_MANAGER);
  } catch (error) {
    if (error instanceof KubeError)
      refuse(
        'spec.provision',
        `${engine} ${isKubeError(error, 500) ? 'cannot check it now' : 'refuses it'}: ${messageOf(error)}`,
      );
    throw error;
  }
}

export interface Handover<T> {
  step: Step;
  live?: T;
  /** The engine has the latest request. */
  isCurrent: boolean;
  isRefused: boolean;
}

/** Keeps the engine's object as asked, after those that it needs. A text says why its state is not known. */
export async function handOver<T extends KubeObject>(
  {
    engine,
    type,
    manifest,
    before = [],
  }: { engine: string; type: KubeType<T>; manifest: Manifest; before?: Manifest[] },
  cluster: Cluster,
  context: ReconcileContext,
): Promise<Handover<T> | string> {
  const { host } = placeOf(cluster);
  const adoptUid = cluster.status.placement?.adoptedUid;
  const wanted: WantedObject[] = [
    ...before.map((each): WantedObject => ({ manifest: each, custody: 'data' })),
    { manifest, custody: 'engine', ifTaken: adoptUid ? { adoptUid } : undefined },
  ];
  const problem = undelivered(await context.deliver('engine', new Map([[host, wanted]])));
  const observed = await context.observe(host, type, {
    only: { namespace: manifest.metadata.namespace, name: manifest.metadata.name },
  });
  if (observed.error ?? !observed.synced)
    return `${engine} on ${host}: ${observed.error ?? 'being read'}`;

  const found = observed.get(manifest.metadata);
  const live = found && isAtolls(found) && problem?.reason !== 'NameTaken' ? found : undefined;
  const requestOf = (object?: KubeObject) => object?.metadata.annotations?.[REQUEST_ANNOTATION];
  const isCurrent = requestOf(live) === requestOf(manifest);
  const name = `Hand the request to ${engine}`;
  if (problem && problem.reason !== 'Progressing') {
    return {
      step: { name, state: 'Failed', message: problem.message },
      live,
      isCurrent,
      isRefused: !isCurrent,
    };
  }
  return {
    step: { name, state: isCurrent ? 'Done' : 'Running' },
    live,
    isCurrent,
    isRefused: false,
  };
}

export async function readEngineSecret(
  cluster: Cluster,
  name: string,
  key: string,
  context: ReconcileContext,
) {
  const { host, namespace } = placeOf(cluster);
  const secrets = await context.observe(host, builtinTypes.secret, {
    namespace,
    fieldSelector: `metadata.name=${name}`,
  });
  if (secrets.error) throw new Error(secrets.error);
  return readSecretKey(secrets.get({ namespace, name }), key);
}
