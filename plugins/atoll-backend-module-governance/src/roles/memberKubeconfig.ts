import { clusterKind, ProjectNamespace } from '@atoll/backstage-plugin-atoll-common';
import { RequestContext } from '@atoll/backstage-plugin-atoll-node';
import { stringify } from 'yaml';
import { fillName } from './fillName';

/** A context for each of a namespace's clusters. It says how to sign in, and holds no credential. */
export async function memberKubeconfig(
  { metadata, spec }: ProjectNamespace,
  { caller, resources, client }: RequestContext,
): Promise<{ kubeconfig: string; warnings: string[] }> {
  const [clusters, users, contexts, warnings]: [
    object[],
    object[],
    { name: string; context: object }[],
    string[],
  ] = [[], [], [], []];
  for (const { name } of spec.clusters) {
    const cluster = await resources.get(clusterKind, { name });
    const { exec, server = cluster?.status.connection?.server } = cluster?.spec.signIn ?? {};
    if (!server) {
      warnings.push(
        `${name} is left out: Atoll knows no address for it. A platform admin sets spec.signIn.server`,
      );
      continue;
    }
    const { ca, serverName, server: dialled } = (await client(name)).connection;
    clusters.push({
      name,
      cluster: {
        server,
        'certificate-authority-data': ca && Buffer.from(ca).toString('base64'),
        'tls-server-name': server === dialled ? serverName : undefined,
      },
    });
    contexts.push({
      name: `${metadata.name}@${name}`,
      context: { cluster: name, user: name, namespace: metadata.name },
    });
    if (exec) {
      const args = exec.args?.map(arg => fillName(arg, caller.ref));
      const apiVersion = 'client.authentication.k8s.io/v1beta1';
      users.push({ name, user: { exec: { apiVersion, command: exec.command, args } } });
    } else {
      warnings.push(
        `${name} names no login program. Add your own with "kubectl config set-credentials ${name}"`,
      );
    }
  }
  const kubeconfig = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': contexts[0]?.name,
    contexts,
    clusters,
    users,
  };
  // kubectl reads YAML 1.1, in which a name such as `no` must be quoted.
  return { kubeconfig: stringify(kubeconfig, { version: '1.1', lineWidth: 0 }), warnings };
}
