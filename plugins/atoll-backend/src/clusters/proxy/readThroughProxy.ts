import {
  clusterKind,
  outageOf,
  projectNamespaceKind,
  roleInNamespace,
  usesCluster,
} from '@atoll/backstage-plugin-atoll-common';
import { namespacesOf } from '@atoll/backstage-plugin-atoll-node';
import { KubeError, messageOf } from '@atoll/kube';
import { NotAllowedError } from '@backstage/errors';
import { Access } from '../../access/Access';
import { Store } from '../../store/Store';
import { ClusterConnections } from '../ClusterConnections';
import { failureStatus } from '../failureStatus';
import { parseProxyCall, ProxyCall } from './parseProxyCall';

export interface ProxyParts {
  store: Store;
  connections: ClusterConnections;
}

const MAX_LOG_BYTES = 4 * 2 ** 20;
const NAMESPACES_AT_ONCE = 8;

const json = (status: number, body: object) => ({
  status,
  type: 'json',
  body: JSON.stringify(body),
});
const failure = (code: number, message: string) => json(code, failureStatus(code, message));

/** Answers a read as the API server would, if the cluster had only the caller's namespaces. */
export async function readThroughProxy(parts: ProxyParts, access: Access, call: ProxyCall) {
  const { caller } = access;
  const { namespace, project, isList, isLog, query, pathIn } = parseProxyCall(call);
  const policy = await access.policy(projectNamespaceKind, 'read');
  const cluster = await parts.store.get(clusterKind, { name: call.cluster });
  const mayAsk =
    caller.platformRole ??
    (usesCluster(caller, call.cluster) ||
      (await namespacesOf(caller, call.cluster, parts.store)).length);
  if (!cluster || !mayAsk) {
    throw new NotAllowedError(`${caller.ref} has no project on a cluster "${call.cluster}"`);
  }

  const names = (await parts.store.list(projectNamespaceKind, { project }))
    .filter(each => caller.platformRole ?? roleInNamespace(caller, each))
    .filter(each => !policy(each))
    .filter(({ status }) => status.clusters?.some(at => at.name === call.cluster && at.held))
    .map(({ metadata }) => metadata.name)
    .filter(name => (namespace ?? name) === name);
  // The Kubernetes tab asks every cluster, so a list is empty where the namespace is not.
  if (isList && !names.length) return json(200, { kind: 'List', items: [] });
  if (!names[0])
    throw new NotAllowedError(`${caller.ref} has no role in a namespace "${namespace}" there`);
  const outage = outageOf(cluster);
  if (outage) return failure(503, outage.message);

  const client = await parts.connections.client(call.cluster);
  try {
    if (!isList) {
      const options = isLog
        ? { query: { ...query, limitBytes: MAX_LOG_BYTES }, headers: { accept: '*/*' } }
        : {};
      return {
        status: 200,
        type: isLog ? 'text' : 'json',
        body: await client.requestText('GET', pathIn(names[0]), options),
      };
    }
    const pages = [];
    while (names.length) {
      const read = (name: string) =>
        client.request<{ items: unknown[] }>('GET', pathIn(name), { query });
      pages.push(...(await Promise.all(names.splice(0, NAMESPACES_AT_ONCE).map(read))));
    }
    return json(200, { ...pages[0], metadata: {}, items: pages.flatMap(page => page.items) });
  } catch (error) {
    // A 401 is about Atoll's token, and would make the portal doubt the caller's.
    return failure(
      error instanceof KubeError && error.code !== 401 ? error.code : 503,
      messageOf(error),
    );
  }
}
