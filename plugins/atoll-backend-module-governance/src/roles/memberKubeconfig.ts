import {
  Cluster,
  clusterKind,
  MemberKubeconfig,
  parseInput,
  ProjectNamespace,
} from '@atoll/backstage-plugin-atoll-common';
import { fillName, KubectlAddress, RequestContext } from '@atoll/backstage-plugin-atoll-node';
import { ConflictError } from '@backstage/errors';
import { stringify } from 'yaml';
import { z } from 'zod';

const EXEC_VERSION = 'client.authentication.k8s.io/v1beta1';
const NO_TLS =
  'kubectl signs in only over TLS, and the portal has no https:// address. A platform admin sets atoll.kubectl.url';

const querySchema = z.object({
  /** Default: where a cluster has no `signIn`, or no address of its own. */
  throughHub: z.stringbool().optional(),
  /** The address under which the caller's `atollctl` knows the portal. */
  portal: z.url({ protocol: /^https?$/ }).optional(),
});

interface Way {
  cluster?: object;
  exec?: object;
  warning?: string;
}

const encoded = (ca?: string) => ca && Buffer.from(ca).toString('base64');
const addressOf = ({ spec, status }: Cluster) => spec.signIn?.server ?? status.connection?.server;

async function directWay(cluster: Cluster, { caller, client }: RequestContext): Promise<Way> {
  const { name } = cluster.metadata;
  const [server, exec] = [addressOf(cluster), cluster.spec.signIn?.exec];
  if (!server) {
    return {
      warning: `${name} is left out: Atoll knows no address for it. A platform admin sets spec.signIn.server, or atoll.kubectl.url`,
    };
  }
  const { ca, serverName, server: dialled } = (await client(name)).connection;
  return {
    cluster: {
      server,
      'certificate-authority-data': encoded(ca),
      'tls-server-name': server === dialled ? serverName : undefined,
    },
    exec: exec && { command: exec.command, args: exec.args?.map(arg => fillName(arg, caller.ref)) },
    warning: exec
      ? undefined
      : `${name} names no login program. Add your own with "kubectl config set-credentials ${name}"`,
  };
}

const hubWay = (server: string, { ca, portalUrl }: KubectlAddress, portal = portalUrl): Way => ({
  cluster: { server, 'certificate-authority-data': encoded(ca) },
  exec: {
    ...{ command: 'atollctl', args: ['token', portal], interactiveMode: 'Never' },
    installHint: `Install atollctl, and run: atollctl login ${portal}`,
  },
});

/** A context for each of a namespace's clusters. It says how to sign in, and contains no credential. */
export async function memberKubeconfig(
  { metadata, spec }: ProjectNamespace,
  context: RequestContext,
  query: unknown,
  address: KubectlAddress,
): Promise<MemberKubeconfig> {
  const asked = parseInput(querySchema, query);
  const ways: (Way & { name: string; isThroughHub?: boolean })[] = [];
  for (const { name } of spec.clusters) {
    const cluster = await context.resources.get(clusterKind, { name });
    const server = address.serverOf(name);
    if (asked.throughHub && !server)
      throw new ConflictError(
        address.isEnabled ? NO_TLS : 'The hub has atoll.kubectl.enabled set to false',
      );
    if (!cluster) continue;
    if (server && (asked.throughHub ?? !(cluster.spec.signIn && addressOf(cluster))))
      ways.push({ name, isThroughHub: true, ...hubWay(server, address, asked.portal) });
    else ways.push({ name, ...(await directWay(cluster, context)) });
  }

  const usable = ways.filter(each => each.cluster);
  const contexts = usable.map(({ name }) => ({
    name: `${metadata.name}@${name}`,
    context: { cluster: name, user: name, namespace: metadata.name },
  }));
  const kubeconfig = {
    ...{ apiVersion: 'v1', kind: 'Config', 'current-context': contexts[0]?.name, contexts },
    clusters: usable.map(({ name, cluster }) => ({ name, cluster })),
    users: usable.flatMap(({ name, exec }) =>
      exec ? { name, user: { exec: { apiVersion: EXEC_VERSION, ...exec } } } : [],
    ),
  };
  return {
    // kubectl reads YAML 1.1, in which a name such as `no` must be quoted.
    kubeconfig: stringify(kubeconfig, { version: '1.1', lineWidth: 0 }),
    warnings: ways.flatMap(each => each.warning ?? []),
    throughHub: ways.flatMap(each => (each.isThroughHub ? each.name : [])),
  };
}
