import { createInterface } from 'node:readline/promises';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { findKind, nameIn } from '../hub/findKind';
import { timeoutOption, waitUntilGone } from '../hub/waiting';
import { labelOf } from '../output/labelOf';

interface Options {
  project?: string;
  release?: boolean;
  dryRun?: boolean;
  wait?: boolean;
  yes?: boolean;
  timeout: number;
}

async function askForName(name: string): Promise<string> {
  const warning = `This destroys everything in ${name}, on all of its clusters.`;
  if (!process.stdin.isTTY)
    throw new Error(`${warning} Add --yes to go on, or --release to keep it`);
  using terminal = createInterface({ input: process.stdin, output: process.stderr });
  return (await terminal.question(`${warning}\nType its name to go on: `)).trim();
}

export const deleteCommand = new Command('delete')
  .description('Deletes a resource, with what Atoll made for it on clusters')
  .argument('<kind>')
  .argument('<name>')
  .option('-p, --project <project>')
  .option('--release', 'stop managing it, and leave workloads and data where they are')
  .option('--yes', 'do not ask before destroying data')
  .option('--dry-run', 'check it and change nothing')
  .option('--wait', 'until it is gone')
  .addOption(timeoutOption())
  .action(async (word: string, name: string, options: Options) => {
    const { release, dryRun } = options;
    const hub = connectToHub();
    const kind = await findKind(hub, word);
    const target = nameIn(kind, name, options.project);

    // A refusal should come before the question, not after the answer.
    const resource = await hub.delete(kind, target, { release, dryRun: true });
    if (dryRun) return console.log(`${labelOf(resource)} deleted (dry run)`);
    const confirm = kind.destructive && !release && !options.yes ? await askForName(name) : name;
    await hub.delete(kind, target, { release, confirm });
    if (options.wait) await waitUntilGone(hub, kind, resource, options.timeout);
    console.log(
      `${labelOf(resource)} ${options.wait ? '' : 'is being '}${release ? 'released' : 'deleted'}`,
    );
  });
