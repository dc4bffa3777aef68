import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { BROKER_NAMESPACE_PREFIX } from '@atoll/broker';
import { Finding, readIdentity, SetAccess } from '@atoll/diagnosis';
import { builtinTypes, contextsOf, KubeClient, loadKubeconfig, messageOf } from '@atoll/kube';
import { Command } from 'commander';

const TIMEOUT_MS = 8_000;

export interface KubeconfigOptions {
  kubeconfig?: string[];
  context?: string[];
}

const collect = (value: string, earlier: string[] = []) => [...earlier, ...value.split(',')];

export const withKubeconfigOptions = (command: Command) =>
  command
    .option(
      '--kubeconfig <file>',
      'may be repeated; default: KUBECONFIG, or ~/.kube/config',
      collect,
    )
    .option('--context <context>', 'may be repeated; default: all', collect);

async function listContexts({ kubeconfig, context: asked }: KubeconfigOptions) {
  const files =
    kubeconfig ?? (process.env.KUBECONFIG || join(homedir(), '.kube/config')).split(delimiter);
  const all = [];
  for (const file of files.filter(Boolean))
    all.push(...(await contextsOf(file)).map(context => ({ file, context })));
  const names = all.map(each => each.context);
  const unknown = asked?.find(name => !names.includes(name));
  if (unknown)
    throw new Error(
      `There is no context "${unknown}". The contexts are: ${names.join(', ') || 'none'}`,
    );
  return all.filter(each => asked?.includes(each.context) ?? true);
}

/** Asks each context which set it is in, so that no portal is needed. */
export async function surveyContexts(
  options: KubeconfigOptions,
  cleanUp: DisposableStack,
  load = loadKubeconfig,
) {
  const unreachable: Finding[] = [];
  const results = await Promise.all(
    (await listContexts(options)).map(async ({ file, context }) => {
      try {
        const client = new KubeClient((await load(file, context)).connection, TIMEOUT_MS);
        cleanUp.defer(() => client.close());
        return [{ client, identity: await readIdentity(client) }];
      } catch (error) {
        unreachable.push({
          name: `context ${context}`,
          status: 'warning',
          message: messageOf(error),
        });
        return [];
      }
    }),
  );
  const clusters = results.flat();
  const sets = [
    ...new Set(
      clusters.flatMap(
        each => each.identity?.brokerNamespace?.slice(BROKER_NAMESPACE_PREFIX.length) ?? [],
      ),
    ),
  ];
  return { clusters, sets, unreachable };
}

export type Survey = Awaited<ReturnType<typeof surveyContexts>>;

/** The members and the broker of one set, as far as the contexts lead to them. */
export async function accessTo(set: string, { clusters }: Survey) {
  const brokerNamespace = `${BROKER_NAMESPACE_PREFIX}${set}`;
  const members = new Map(
    clusters.flatMap(({ client, identity }) =>
      identity?.brokerNamespace === brokerNamespace
        ? [[identity.cluster, { ...identity, client }] as const]
        : [],
    ),
  );
  const brokerNamespaces = await Promise.all(
    clusters.map(({ client }) =>
      client.get(builtinTypes.namespace, { name: brokerNamespace }).catch(() => undefined),
    ),
  );
  const global = clusters.find((_, index) => brokerNamespaces[index])?.client;
  const access: SetAccess = {
    members: new Map([...members].map(([name, { client }]) => [name, async () => client])),
    broker: global && (async () => global),
    brokerNamespace,
  };
  return { access, members: [...members.values()] };
}

export async function findMembers(
  set: string | undefined,
  options: KubeconfigOptions,
  cleanUp: DisposableStack,
) {
  const survey = await surveyContexts(options, cleanUp);
  const { sets, unreachable } = survey;
  const chosen = set ?? (sets.length === 1 ? sets[0] : undefined);
  if (!chosen || !sets.includes(chosen)) {
    const found = sets.length
      ? `${set ? `No context leads to a set "${set}". ` : ''}Name one of these cluster sets: ${sets.join(', ')}`
      : 'No context leads to a member of a cluster set';
    throw new Error(
      [found, ...unreachable.map(each => `${each.name}: ${each.message}`)].join('. '),
    );
  }
  return { ...(await accessTo(chosen, survey)), unreachable };
}

export type Member = Awaited<ReturnType<typeof findMembers>>['members'][number];
