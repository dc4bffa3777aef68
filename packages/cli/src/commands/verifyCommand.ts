import { LOCAL_STATE, MESH_NAMESPACE, parseLocalState, routedAddress } from '@atoll/broker';
import { builtinTypes } from '@atoll/kube';
import { Command } from 'commander';
import { timeoutOption } from '../hub/waiting';
import { findMembers, KubeconfigOptions, Member, withKubeconfigOptions } from '../mesh/findMembers';
import { VerifyPods } from '../mesh/VerifyPods';
import { formatTable } from '../output/formatTable';

interface Measured {
  address: string;
  error?: string;
  seenAs?: string;
  roundTripMs?: number;
  megabitsPerSecond?: number;
}

async function startServer(member: Member, pods: VerifyPods) {
  const state = parseLocalState(
    await member.client.get(builtinTypes.configMap, {
      namespace: MESH_NAMESPACE,
      name: LOCAL_STATE,
    }),
  );
  const address = routedAddress(state ?? {}, await pods.serve(member));
  return { cluster: member.cluster, address, isGuarded: state?.network === 'exports-only' };
}

/** One caller at a time, so that no measurement disturbs another. */
async function measure(members: Member[], pods: VerifyPods) {
  const starts = members.map(member => startServer(member, pods));
  await Promise.allSettled(starts);
  const servers = await Promise.all(starts);
  const results = [];
  for (const member of members) {
    const others = servers.filter(each => each.cluster !== member.cluster);
    const output = await pods.call(
      member,
      others.map(each => each.address),
    );
    const lines = output
      .trim()
      .split('\n')
      .map(line => JSON.parse(line) as Measured);
    for (const [index, { cluster, address, isGuarded }] of others.entries()) {
      const line = lines[index] ?? { address, error: 'no result' };
      const outcomes = isGuarded
        ? { worked: 'REACHED, despite exports-only', failed: 'blocked, as exports-only demands' }
        : { worked: 'reached', failed: `FAILED: ${line.error}` };
      const result = line.error ? outcomes.failed : outcomes.worked;
      results.push({
        from: member.cluster,
        to: cluster,
        ok: Boolean(line.error) === isGuarded,
        result,
        ...line,
      });
    }
  }
  return results;
}

export const verifyCommand = withKubeconfigOptions(new Command('verify'))
  .description('Runs pods on the members of a cluster set, and measures the way between each two')
  .argument('[set]', 'default: the only one')
  .option('--json', 'print {"items": [...]}')
  .addOption(timeoutOption())
  .action(
    async (
      set: string | undefined,
      options: KubeconfigOptions & { json?: boolean; timeout: number },
    ) => {
      using cleanUp = new DisposableStack();
      const { members, unreachable } = await findMembers(set, options, cleanUp);
      for (const { name, message } of unreachable)
        console.error(`warning: ${name} is left out: ${message}`);
      if (members.length < 2)
        throw new Error(`It takes two members, and only ${members[0]?.cluster} is in reach`);

      const pods = new VerifyPods(options.timeout * 1000);
      process.once('SIGINT', () => void pods.remove().then(() => process.exit(130)));
      const items = await measure(members, pods).finally(() => pods.remove());
      const rows = items.map(
        ({ from, to, result, roundTripMs, megabitsPerSecond, seenAs = '' }) => [
          ...[from, to, result],
          roundTripMs ? `${roundTripMs.toFixed(2)} ms` : '',
          megabitsPerSecond ? `${Math.round(megabitsPerSecond)} Mbit/s` : '',
          seenAs,
        ],
      );
      const heading = ['FROM', 'TO', 'RESULT', 'ROUND TRIP', 'THROUGHPUT', 'SEEN AS'];
      console.log(
        options.json ? JSON.stringify({ items }, undefined, 2) : formatTable([heading, ...rows]),
      );
      const failed = items.filter(each => !each.ok).map(each => `${each.from} to ${each.to}`);
      if (failed.length)
        throw new Error(`Not as it should be: ${failed.join(', ')}. Try "atollctl diagnose"`);
    },
  );
