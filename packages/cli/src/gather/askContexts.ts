import { BROKER_NAMESPACE_PREFIX } from '@atoll/broker';
import { builtinTypes, loadKubeconfig } from '@atoll/kube';
import { KubeconfigOptions, Survey, surveyContexts } from '../mesh/findMembers';
import { Report } from './Report';
import { within } from './within';

/** A login program may be waiting for a person. */
const LOGIN_MS = 60_000;

/**
 * A kubeconfig or a context that is of no use is recorded, and leads to no cluster. One that was
 * asked for by name and is not there is a mistake in the command.
 */
export async function askContexts(
  options: KubeconfigOptions,
  report: Report,
  cleanUp: DisposableStack,
): Promise<Survey> {
  const ask = () =>
    surveyContexts(options, cleanUp, async (file, context) => {
      const loaded = await within(LOGIN_MS, loadKubeconfig(file, context));
      report.conceal(loaded.connection.token, loaded.connection.clientKey);
      return loaded;
    });
  const isNamed = options.kubeconfig ?? options.context;
  const survey = await (isNamed ? ask() : report.attempt('kubeconfig', ask));
  for (const { name, message } of survey?.unreachable ?? []) report.missing(name, message);
  return survey ?? { clusters: [], sets: [], unreachable: [] };
}

/** The sets whose broker is in reach, which is all there is to go by when every member is down. */
export async function setsOfBrokers({ clusters }: Survey): Promise<string[]> {
  const selection = { labelSelector: 'atoll.dev/cluster-set', metadataOnly: true };
  const lists = await Promise.allSettled(
    clusters.map(({ client }) => client.list(builtinTypes.namespace, selection)),
  );
  const sets = lists
    .flatMap(list => (list.status === 'fulfilled' ? list.value.items : []))
    .filter(({ metadata }) => metadata.name.startsWith(BROKER_NAMESPACE_PREFIX))
    .map(({ metadata }) => metadata.name.slice(BROKER_NAMESPACE_PREFIX.length));
  return [...new Set(sets)];
}
