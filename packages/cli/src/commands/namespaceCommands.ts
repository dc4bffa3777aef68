import {
  ImportCandidates,
  MemberKubeconfig,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { Command } from 'commander';
import { chosenHub, connectToHub, parseHubUrl } from '../hub/connectToHub';
import { formatTable } from '../output/formatTable';
import { printWarnings } from '../output/printWarnings';

const kubeconfig = new Command('kubeconfig')
  .description(
    "Prints a kubeconfig for a namespace. It holds no secret: you use a cluster's own sign-in, or the portal's",
  )
  .argument('<namespace>')
  .option('-p, --project <project>', 'needed only if several of yours have that name')
  .option(
    '--through-hub',
    "on every cluster, with the portal's sign-in. Default: where a cluster has no signIn",
  )
  .option('--no-through-hub', "on every cluster, use that one's own address")
  .action(
    async (name: string, { project, throughHub }: { project?: string; throughHub?: boolean }) => {
      const hub = connectToHub();
      const {
        items: [found, other],
      } = await hub.page(projectNamespaceKind, { project, filter: [`name=${name}`] });
      if (!found) throw new Error(`None of your projects has a namespace "${name}"`);
      if (other)
        throw new Error(`Several projects have a namespace "${name}". Say which, with -p PROJECT`);
      const view = await hub.view<MemberKubeconfig>(
        projectNamespaceKind,
        found.metadata,
        'kubeconfig',
        { throughHub, portal: parseHubUrl(chosenHub()) },
      );
      printWarnings(view.warnings);
      process.stdout.write(view.kubeconfig);
    },
  );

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
