import {
  ImportCandidates,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { formatTable } from '../output/formatTable';
import { printWarnings } from '../output/printWarnings';

const kubeconfig = new Command('kubeconfig')
  .description(
    "Prints a kubeconfig for a namespace. It holds no secret: you use each cluster's own sign-in",
  )
  .argument('<namespace>')
  .option('-p, --project <project>', 'needed only if several of yours have that name')
  .action(async (name: string, { project }: { project?: string }) => {
    const hub = connectToHub();
    const [found, other] = (await hub.list(projectNamespaceKind, { project })).filter(
      each => each.metadata.name === name,
    );
    if (!found) throw new Error(`None of your projects has a namespace "${name}"`);
    if (other)
      throw new Error(`Several projects have a namespace "${name}". Say which, with -p PROJECT`);
    const view = await hub.view<{ kubeconfig: string; warnings: string[] }>(
      projectNamespaceKind,
      found.metadata,
      'kubeconfig',
    );
    printWarnings(view.warnings);
    process.stdout.write(view.kubeconfig);
  });

const candidates = new Command('candidates')
  .description('Lists the namespaces that you could import into a project')
  .requiredOption('-p, --project <project>')
  .action(async ({ project }: { project: string }) => {
    const { items, errors } = await connectToHub().view<ImportCandidates>(
      projectKind,
      { name: project },
      'candidates',
    );
    printWarnings(errors.map(({ cluster, message }) => `${cluster} is left out: ${message}`));
    if (!items.length) return console.error('There is no namespace that you could import');
    console.log(
      formatTable([
        ['NAMESPACE', 'CLUSTERS'],
        ...items.map(({ name, clusters }) => [name, clusters.join(', ')]),
      ]),
    );
  });

const recreate = new Command('recreate')
  .description('Makes a namespace again, empty, where someone deleted it outside Atoll')
  .argument('<namespace>')
  .requiredOption('-p, --project <project>')
  .action(async (name: string, { project }: { project: string }) => {
    await connectToHub().act(projectNamespaceKind, { name, project }, 'recreate');
    console.log(`projectnamespace/${name} is being made again`);
  });

export const namespaceCommands = [kubeconfig, candidates, recreate];
