import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { loadKubeconfig } from '@atoll/kube';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { timeoutOption, waitUntilReady } from '../hub/waiting';
import { labelOf } from '../output/labelOf';

interface Options {
  kubeconfig: string;
  context?: string;
  global?: boolean;
  owner?: string;
  dryRun?: boolean;
  wait?: boolean;
  timeout: number;
}

export const importCommand = new Command('import')
  .description('Adds a cluster that the hub can dial, or renews the account of a known one')
  .argument('<name>')
  .requiredOption('--kubeconfig <file>', 'with cluster-admin rights; used once and not kept')
  .option('--context <context>', 'default: the current one')
  .option('--global', 'as the global cluster')
  .option('--owner <ref>', 'such as group:default/platform')
  .option('--dry-run', 'check it and change nothing')
  .option('--wait', 'until it is ready')
  .addOption(timeoutOption())
  .action(async (name: string, options: Options) => {
    const { owner, dryRun } = options;
    const hub = connectToHub();
    const connection = await loadKubeconfig(options.kubeconfig, options.context);
    const role = options.global ? 'global' : undefined;
    const { resource } = await hub.importCluster({ name, role, owner, connection }, { dryRun });
    console.log(`${labelOf(resource)} imported${dryRun ? ' (dry run)' : ''}`);
    if (options.wait && !dryRun) await waitUntilReady(hub, clusterKind, resource, options.timeout);
  });
