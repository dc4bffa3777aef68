import { parseInput, PROJECT_LABEL } from '@atoll/backstage-plugin-atoll-common';
import { NotAllowedError } from '@backstage/errors';
import { z } from 'zod';

/** By API group. Only these are served, since any other kind may contain secrets. */
const READABLE = new Map([
  [
    '',
    [
      'configmaps',
      'events',
      'limitranges',
      'persistentvolumeclaims',
      'pods',
      'resourcequotas',
      'services',
    ],
  ],
  ['apps', ['daemonsets', 'deployments', 'replicasets', 'statefulsets']],
  ['autoscaling', ['horizontalpodautoscalers']],
  ['batch', ['cronjobs', 'jobs']],
  ['networking.k8s.io', ['ingresses']],
]);

const NAME = '[a-z0-9](?:[-.a-z0-9]*[a-z0-9])?';
const PATH = new RegExp(
  `^(?<api>/api/v1|/apis/(?<group>${NAME})/v\\w+)(?:/namespaces/(?<namespace>${NAME}))?/(?<plural>[a-z]+)(?<object>/${NAME}(?<log>/log)?)?$`,
);

const optional = z.string().max(4096).optional();
/** Other parameters are dropped. */
const querySchema = z.object({
  labelSelector: optional,
  fieldSelector: optional,
  container: optional,
  previous: optional,
  tailLines: optional,
  watch: z.literal('false', { error: 'is not served' }).optional(),
});

export interface ProxyCall {
  cluster: string;
  method: string;
  path: string;
  query: unknown;
}

/** The path is built anew from its checked parts, so nothing else reaches the cluster. */
export function parseProxyCall({ method, path, query }: ProxyCall) {
  const {
    api,
    group = '',
    namespace,
    plural = '',
    object = '',
    log,
  } = PATH.exec(path)?.groups ?? {};
  if (method !== 'GET') throw new NotAllowedError("Atoll's proxy is read-only");
  if (
    !READABLE.get(group)?.includes(plural) ||
    (log && plural !== 'pods') ||
    (object && !namespace)
  ) {
    throw new NotAllowedError(
      `Atoll's proxy serves only: ${[...READABLE.values()].flat().join(', ')}`,
    );
  }
  const { labelSelector, ...rest } = parseInput(querySchema, query);
  const [key, project] = labelSelector?.split('=') ?? [];
  const isByProject = key === PROJECT_LABEL;
  return {
    namespace,
    project: isByProject ? project : undefined,
    isList: !object,
    isLog: Boolean(log),
    query: { ...rest, labelSelector: isByProject ? undefined : labelSelector },
    pathIn: (name: string) => `${api}/namespaces/${name}/${plural}${object}`,
  };
}
