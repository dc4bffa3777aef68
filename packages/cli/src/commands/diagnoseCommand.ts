import {
  AtollApiError,
  clusterSetKind,
  exportedServiceKind,
  exportedServiceName,
} from '@atoll/backstage-plugin-atoll-common';
import { diagnose, Finding, parseQuestion } from '@atoll/diagnosis';
import { messageOf } from '@atoll/kube';
import { Command } from 'commander';
import { chosenHub, connectToHub } from '../hub/connectToHub';
import { findMembers, KubeconfigOptions, withKubeconfigOptions } from '../mesh/findMembers';
import { formatChecks } from '../output/formatChecks';

interface Options extends KubeconfigOptions {
  service?: string;
  from?: string;
  namespace?: string;
  json?: boolean;
}

async function throughHub(set: string | undefined, { service, from }: Options): Promise<Finding[]> {
  const hub = connectToHub();
  const sets = await hub.list(clusterSetKind);
  const likely =
    sets.length === 1
      ? sets[0]
      : sets.find(each => each.spec.clusters.includes(from?.split('/')[0] ?? ''));
  const name = set ?? likely?.metadata.name;
  if (!name) {
    const names = sets.map(each => each.metadata.name).join(', ');
    const message = names
      ? `The hub has several cluster sets. Name one of: ${names}`
      : 'The hub shows you no cluster set';
    return [{ name: 'cluster set', status: 'failed', message }];
  }
  const question = parseQuestion({ service, from });
  // Those without a platform role may check the way to their own clusters.
  if (question && !(await hub.me()).platformRole) {
    const target = { name: exportedServiceName({ ...question, clusterSet: name }) };
    const query = { from: question.from, namespace: question.fromNamespace };
    return (await hub.view<{ items: Finding[] }>(exportedServiceKind, target, 'reach', query))
      .items;
  }
  return (
    await hub.view<{ items: Finding[] }>(clusterSetKind, { name }, 'diagnosis', { service, from })
  ).items;
}

async function find(set: string | undefined, options: Options): Promise<Finding[]> {
  const question = parseQuestion(options);
  if (chosenHub() && !options.kubeconfig && !options.context) {
    try {
      return await throughHub(set, options);
    } catch (error) {
      if (error instanceof AtollApiError && error.status < 500 && error.status !== 401) throw error;
      console.error(`${messageOf(error)}. Using the kubeconfig instead`);
    }
  }
  using cleanUp = new DisposableStack();
  const { access, unreachable } = await findMembers(set, options, cleanUp);
  return [...unreachable, ...(await diagnose(access, question))];
}

export const diagnoseCommand = withKubeconfigOptions(new Command('diagnose'))
  .description(
    'Checks a cluster set, or the way from a service to a cluster. It works without the portal too',
  )
  .argument('[set]', 'default: the only one')
  .option('--service <name.namespace>', 'find the first broken step between this and --from')
  .option('--from <cluster[/namespace]>', 'where the caller runs')
  .option('-n, --namespace <namespace>', "the caller's namespace, if --from does not name it")
  .option('--json', 'print {"items": [...]}')
  .action(async (set: string | undefined, options: Options) => {
    const { from, namespace } = options;
    if (namespace && (!from || from.includes('/')))
      throw new Error('--namespace goes with --from CLUSTER');
    const items = await find(
      set,
      namespace ? { ...options, from: `${from}/${namespace}` } : options,
    );
    console.log(options.json ? JSON.stringify({ items }, undefined, 2) : formatChecks(items));
    const [broken, ...others] = items.filter(each => each.status === 'failed');
    if (!broken) return;
    const also = others.length && `Also failed: ${others.map(each => each.name).join(', ')}`;
    throw new Error(
      `${broken.name}: ${[broken.message, broken.remedy, also].filter(Boolean).join('. ')}`,
    );
  });
