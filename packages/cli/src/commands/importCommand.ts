import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { AtollApiError, clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { decodeText, loadKubeconfig } from '@atoll/kube';
import { Command, Option } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { importWithLogin } from '../hub/importWithLogin';
import { timeoutOption, waitUntilReady } from '../hub/waiting';
import { withConfirmation, yesOption } from '../input/withConfirmation';
import { formatChecks } from '../output/formatChecks';
import { labelOf } from '../output/labelOf';
import { printWarnings } from '../output/printWarnings';

interface Options {
  kubeconfig?: string;
  context?: string;
  server?: string;
  caFile?: string;
  tokenFile?: string;
  global?: boolean;
  owner?: string;
  replace?: boolean;
  yes?: boolean;
  dryRun?: boolean;
  wait?: boolean;
  timeout: number;
}

async function readCredential({ kubeconfig, context, server, caFile, tokenFile }: Options) {
  if (kubeconfig) return loadKubeconfig(kubeconfig, context);
  if (!server || !tokenFile) throw new Error('Give --kubeconfig, or --server with --token-file');
  const ca = caFile && (await decodeText(await readFile(caFile)));
  const token = await decodeText(
    await (tokenFile === '-' ? buffer(process.stdin) : readFile(tokenFile)),
  );
  return { connection: { server, ca, token }, isPersonalLogin: false };
}

export const importCommand = new Command('import')
  .description('Adds a cluster that the hub can dial, or renews the account of a known one')
  .argument('<name>')
  .option('--kubeconfig <file>', 'with cluster-admin rights; used once and not kept')
  .option('--context <context>', 'default: the current one')
  .addOption(new Option('--server <url>', 'instead of a kubeconfig').conflicts('kubeconfig'))
  .option('--ca-file <file>', "the server's certificate authority")
  .option('--token-file <file>', 'or - for standard input')
  .option('--global', 'as the global cluster')
  .option('--owner <ref>', 'such as group:default/platform')
  .option('--replace', 'it was rebuilt, and takes the place of the cluster of that name')
  .addOption(yesOption())
  .option('--dry-run', 'run the preflight and change nothing')
  .option('--wait', 'until it is ready')
  .addOption(timeoutOption())
  .action(async (name: string, options: Options) => {
    const { owner, replace, dryRun } = options;
    const hub = connectToHub();
    const { connection, isPersonalLogin } = await readCredential(options);
    const request = {
      name,
      role: options.global ? ('global' as const) : undefined,
      owner,
      replace,
      connection,
    };
    const { resource, checks, destroys } = await withConfirmation(options, confirm =>
      isPersonalLogin
        ? importWithLogin(hub, request, { dryRun, confirm })
        : hub.importCluster(request, { dryRun, confirm }),
    ).catch((error: unknown) => {
      if (error instanceof AtollApiError && error.checks.length)
        console.log(formatChecks(error.checks));
      throw error;
    });
    printWarnings(destroys);
    console.log(
      `${formatChecks(checks)}\n${labelOf(resource)} imported${dryRun ? ' (dry run)' : ''}`,
    );
    if (options.wait && !dryRun) await waitUntilReady(hub, clusterKind, resource, options.timeout);
  });
