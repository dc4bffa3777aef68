import { AtollClient, Cluster, clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { Command, Option } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { findTarget, nameIn } from '../hub/findKind';
import { timeoutOption, waitUntilGone } from '../hub/waiting';
import { askForName, yesOption } from '../input/withConfirmation';
import { fateOf } from '../output/fateOf';
import { labelOf } from '../output/labelOf';
import { warnOfPause } from '../output/warnOfPause';

interface Options {
  project?: string;
  release?: boolean;
  cascade?: boolean;
  dryRun?: boolean;
  wait?: boolean;
  yes?: boolean;
  timeout: number;
}

const bullets = (lines: string[]) => lines.map(line => `\n  - ${line}`).join('');

async function reportLeftBehind(hub: AtollClient, name: string): Promise<void> {
  const removal = (await hub.history(clusterKind, { name })).find(entry => entry.verb === 'remove');
  const left = (removal?.before as Cluster | undefined)?.status.leftBehind;
  if (!left?.length) return;
  const commands = left.flatMap(each => {
    const [, namespace, helmRelease] = /^Helm release (.+)\/(atoll-.+)$/.exec(each) ?? [];
    if (helmRelease)
      return [
        `helm uninstall ${helmRelease} --namespace ${namespace}`,
        ...(helmRelease === namespace ? [`kubectl delete namespace ${namespace}`] : []),
      ];
    return each === 'ClusterRoleBinding atoll-hub'
      ? 'kubectl delete clusterrolebinding atoll-hub'
      : [];
  });
  console.log(`Left behind on ${name}:${bullets(left)}`);
  if (left.includes('ClusterRoleBinding atoll-hub'))
    console.log(
      'Atoll ends its account when the cluster answers. Until then, "atollctl get formerclusters" lists it',
    );
  console.log(["To remove Atoll's agents and account, run there:", ...commands].join('\n  '));
}

export const deleteCommand = new Command('delete')
  .description('Deletes a resource, with what Atoll made for it on clusters')
  .argument('<kind>')
  .argument('[name]')
  .option('-p, --project <project>')
  .option(
    '--release',
    "stop managing it and keep its data; for a cluster, keep teams' quotas, bindings and policies",
  )
  .addOption(
    new Option(
      '--cascade',
      "destroy a project's namespaces too, or a chart's volume claims and CRDs",
    ).conflicts('release'),
  )
  .addOption(yesOption())
  .option('--dry-run', 'show what depends on it, and change nothing')
  .option('--wait', "until it is gone; a cluster's removal always waits")
  .addOption(timeoutOption())
  .action(async (word: string, given: string | undefined, options: Options) => {
    const { release, cascade, dryRun } = options;
    const hub = connectToHub();
    const { kind, name: named } = await findTarget(hub, word, given);
    const target = nameIn(kind, named, options.project);
    const { name } = target;

    // A refusal should come before the question, not after the answer.
    const preview = await hub.delete(kind, target, { release, cascade, dryRun: true });
    const done = fateOf(preview);
    if (preview.dependents.length) console.log(`What depends on it:${bullets(preview.dependents)}`);
    warnOfPause(preview);
    if (dryRun && preview.warning) console.error(`warning: ${preview.warning}`);
    if (dryRun) return console.log(`${labelOf(preview)} ${done} (dry run)`);
    const confirm = preview.warning && !options.yes ? await askForName(preview.warning) : name;
    await hub.delete(kind, target, { release, cascade, confirm });

    const isCluster = kind.kind === clusterKind.kind;
    if (!options.wait && !isCluster) return console.log(`${labelOf(preview)} is being ${done}`);
    await waitUntilGone(hub, kind, preview, options.timeout);
    console.log(`${labelOf(preview)} ${done}`);
    if (isCluster) await reportLeftBehind(hub, name);
  });
