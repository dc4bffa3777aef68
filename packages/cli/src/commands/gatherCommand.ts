import { messageOf } from '@atoll/kube';
import { Command } from 'commander';
import { ArchiveFile } from '../gather/ArchiveFile';
import { gather } from '../gather/gather';
import { Report } from '../gather/Report';
import { timeoutOption } from '../hub/waiting';
import { KubeconfigOptions, withKubeconfigOptions } from '../mesh/findMembers';
import { printWarnings } from '../output/printWarnings';

const LINGER_MS = 200;

interface Options extends KubeconfigOptions {
  output?: string;
  timeout: number;
}

async function writeArchive(set: string | undefined, options: Options): Promise<void> {
  const folder = `atoll-gather-${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}`;
  const path = options.output ?? `${folder}.tar.gz`;
  using archive = new ArchiveFile(path, folder);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => {
      archive[Symbol.dispose]();
      process.kill(process.pid, signal);
    });
  }

  const report = new Report(archive, problem => printWarnings([problem]));
  const deadline = Date.now() + options.timeout * 1000;
  const gathered = await gather(set, options, report, deadline).catch((error: unknown) => {
    throw new Error(report.redact(messageOf(error)));
  });
  await archive.finish();
  const gaps = report.problems.length ? '. Its problems.txt says what is missing' : '';
  console.log(`Wrote ${path} for the cluster set ${gathered}${gaps}`);
}

export const gatherCommand = withKubeconfigOptions(new Command('gather'))
  .description(
    'Writes the state and logs of a cluster set to one archive, for a bug report. It works without the portal too',
  )
  .argument('[set]', 'default: the only one')
  .option('-o, --output <file>', 'default: atoll-gather-<time>.tar.gz')
  .addOption(timeoutOption())
  .action((set: string | undefined, options: Options) =>
    // A request to the portal or a login program that was given up on must not keep the command running.
    writeArchive(set, options).finally(() => setTimeout(() => process.exit(), LINGER_MS).unref()),
  );
