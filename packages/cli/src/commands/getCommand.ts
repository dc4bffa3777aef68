import {
  Cluster,
  clusterKind,
  isReady,
  KindSummary,
  readyCondition,
  Resource,
} from '@atoll/backstage-plugin-atoll-common';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { findKind, nameIn } from '../hub/findKind';
import { formatTable } from '../output/formatTable';
import { formatAs, OutputFormat, outputOption } from '../output/outputFormat';

function tableOf({ scope }: KindSummary, resources: Resource[]): string {
  const rows = resources.map(resource => {
    const { reason = '', message = '' } = readyCondition(resource) ?? {};
    const { project = '', name } = resource.metadata;
    return [project, name, isReady(resource) ? 'yes' : 'no', reason, message];
  });
  const table = [['PROJECT', 'NAME', 'READY', 'REASON', 'MESSAGE'], ...rows];
  return formatTable(table.map(row => row.slice(scope === 'project' ? 0 : 1)));
}

function stepsOf(resource?: Resource): string {
  const steps = resource?.kind === clusterKind.kind && (resource as Cluster).status.progress?.steps;
  if (!steps) return '';
  const rows = steps.map(({ name, state, message = '' }) => [name, state, message]);
  return `\n\n${formatTable([['STEP', 'STATE', 'MESSAGE'], ...rows])}`;
}

export const getCommand = new Command('get')
  .description('Shows one resource, or all of a kind that you may see')
  .argument('<kind>', 'in lower case, singular or plural')
  .argument('[name]')
  .option('-p, --project <project>')
  .addOption(outputOption())
  .action(
    async (
      word: string,
      name: string | undefined,
      { project, output }: { project?: string; output?: OutputFormat },
    ) => {
      const hub = connectToHub();
      const kind = await findKind(hub, word);
      const one = name === undefined ? undefined : await hub.get(kind, nameIn(kind, name, project));
      const items = one ? [one] : await hub.list(kind, { project });
      if (output) console.log(formatAs(output, one ?? { items }));
      else if (items.length) console.log(tableOf(kind, items) + stepsOf(one));
      else console.error(`No ${kind.plural} found${project ? ` in project "${project}"` : ''}`);
    },
  );
