import {
  MESH_NAMESPACE,
  NAMESPACE_PROJECT_LABEL,
  parseProjects,
  PROJECTS_CONFIG_MAP,
} from '@atoll/broker';
import { builtinTypes, KubeClient } from '@atoll/kube';

/** A calling namespace, with its project as that cluster's nodes see it. */
export async function readCaller(client: KubeClient, name: string) {
  const [namespace, configMap] = await Promise.all([
    client.get(builtinTypes.namespace, { name }),
    client.get(builtinTypes.configMap, { namespace: MESH_NAMESPACE, name: PROJECTS_CONFIG_MAP }),
  ]);
  const labelled = namespace?.metadata.labels?.[NAMESPACE_PROJECT_LABEL];
  const isListed = parseProjects(configMap)?.some(
    ([each, project]) => each === name && project === labelled,
  );
  return { name, exists: Boolean(namespace), project: isListed ? labelled : undefined };
}

export type CallerFacts = Awaited<ReturnType<typeof readCaller>>;
