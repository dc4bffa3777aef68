import { KubeClient, messageOf } from '@atoll/kube';
import { checkMember } from './checkMember';
import { checkPath } from './checkPath';
import { fail, Finding, pass, warn } from './Finding';
import { Question } from './parseQuestion';
import { BrokerFacts, readBroker } from './readBroker';
import { readCaller } from './readCaller';
import { readMember } from './readMember';
import { readService } from './readService';

type Connect = () => Promise<KubeClient>;

export interface SetAccess {
  members: Map<string, Connect>;
  /** Missing when the caller has no way to the global cluster. */
  broker?: Connect;
  brokerNamespace: string;
}

async function checkBroker({
  broker,
  brokerNamespace,
}: SetAccess): Promise<[Finding, BrokerFacts?]> {
  if (!broker) return [warn('broker', 'It was not checked', "Add the global cluster's context")];
  try {
    const facts = await readBroker(await broker(), brokerNamespace);
    const { exports, network = 'flat', cable } = facts.policy;
    return [
      pass('broker', `${facts.members.length} members; ${exports}, ${network}, ${cable}`),
      facts,
    ];
  } catch (error) {
    return [
      fail('broker', messageOf(error), 'Traffic and DNS go on without it, but no change travels'),
    ];
  }
}

/** Reads every member. One that does not answer is a finding, and blocks no other. */
async function readAll<T>(
  { members }: SetAccess,
  read: (client: KubeClient, cluster: string) => Promise<T>,
) {
  const results = await Promise.allSettled(
    [...members].map(async ([cluster, connect]) => read(await connect(), cluster)),
  );
  const facts = new Map<string, T>();
  const failures: Finding[] = [];
  for (const [index, cluster] of [...members.keys()].entries()) {
    const result = results[index];
    if (result?.status === 'fulfilled') facts.set(cluster, result.value);
    else
      failures.push(
        fail(
          `${cluster}: API server`,
          messageOf(result?.reason),
          'Check that the cluster is up and in reach',
        ),
      );
  }
  return { facts, failures };
}

/** Checks a set, or with a question the way from one service to one consumer. It changes nothing. */
export async function diagnose(access: SetAccess, question?: Question): Promise<Finding[]> {
  const brokerChecked = checkBroker(access);
  if (!question) {
    const { facts, failures } = await readAll(access, client => readMember(client));
    const [finding, broker] = await brokerChecked;
    const unseen = (broker?.members ?? [])
      .filter(({ cluster }) => !access.members.has(cluster))
      .map(({ cluster }) =>
        warn(`${cluster}: API server`, 'It was not checked', 'Add its context'),
      );
    return [
      finding,
      ...failures,
      ...unseen,
      ...[...facts].flatMap(([name, each]) => checkMember(name, each, broker)),
    ];
  }

  if (!access.members.has(question.from)) {
    const known = [...access.members.keys()].join(', ');
    return [
      fail(
        `${question.from}: membership`,
        `It is not among the members in reach, ${known}`,
        "Check its name, or add it to the set's spec.clusters",
      ),
    ];
  }
  const { facts, failures } = await readAll(access, async (client, cluster) => {
    const { from, fromNamespace } = question;
    const [member, service, caller] = await Promise.all([
      readMember(client),
      readService(client, question),
      cluster === from && fromNamespace ? readCaller(client, fromNamespace) : undefined,
    ]);
    return { ...member, ...service, caller };
  });
  const [finding, broker] = await brokerChecked;
  return [finding, ...failures, ...checkPath(question, facts, broker)];
}
