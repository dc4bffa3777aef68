import { AdoptableCluster, API_VERSION, clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { Command } from 'commander';
import { stringify } from 'yaml';
import { connectToHub } from '../hub/connectToHub';
import { timeoutOption, waitUntilReady } from '../hub/waiting';
import { formatTable } from '../output/formatTable';
import { labelOf } from '../output/labelOf';
import { printWarnings } from '../output/printWarnings';

interface Options {
  namespace?: string;
  dryRun?: boolean;
  wait?: boolean;
  timeout: number;
}

export const adoptCommand = new Command('adopt')
  .description(
    'Takes over a cluster of Cluster API as a workload cluster, or lists those that it could',
  )
  .argument('[cluster]')
  .option('-n, --namespace <name>', 'where its Cluster object is, if the name is in several')
  .option('--dry-run', 'check it, print its resource and change nothing')
  .option('--wait', 'until it is ready')
  .addOption(timeoutOption())
  .action(async (name: string | undefined, options: Options) => {
    const { namespace, dryRun, wait, timeout } = options;
    const hub = connectToHub();
    const [global] = (await hub.page(clusterKind, { filter: ['role=global'] })).items;
    if (!global)
      throw new Error('Cluster API runs on the global cluster. Import one with --global');
    const { items } = await hub.view<{ items: AdoptableCluster[] }>(
      clusterKind,
      global.metadata,
      'adoptable',
    );
    if (!name) {
      const rows = items.map(each => [each.namespace, each.name, each.problem ?? 'can be adopted']);
      return console.log(formatTable([['NAMESPACE', 'NAME', 'STATE'], ...rows]));
    }
    const [found, twin] = items.filter(
      each => each.name === name && (namespace ?? each.namespace) === each.namespace,
    );
    if (!found)
      throw new Error(
        `Cluster API has no such cluster that is free. "atollctl adopt" lists those that are`,
      );
    if (twin)
      throw new Error(`Several namespaces have a cluster ${name}. Name one with --namespace`);
    if (found.problem) throw new Error(found.problem);
    const input = { metadata: { name }, spec: { role: 'workload', provision: found.provision } };
    const { resource, warnings } = await hub.create(clusterKind, input, { dryRun });
    printWarnings(warnings);
    if (dryRun)
      return void process.stdout.write(
        stringify({ apiVersion: API_VERSION, kind: clusterKind.kind, ...input }),
      );
    console.log(`${labelOf(resource)} adopted`);
    if (wait) await waitUntilReady(hub, clusterKind, resource, timeout);
  });
