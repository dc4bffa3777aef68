import {
  AtollClient,
  describeExposedPorts,
  dnsNameOf,
  ExportRequest,
  exportRequestKind,
  readyCondition,
} from '@atoll/backstage-plugin-atoll-common';
import { messageOf } from '@atoll/kube';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { timeoutOption, waitUntilReady } from '../hub/waiting';
import { formatTable } from '../output/formatTable';
import { labelOf } from '../output/labelOf';

interface Options {
  project: string;
  comment?: string;
  generation?: number;
  at?: string;
  dryRun?: boolean;
  wait?: boolean;
  timeout: number;
}

async function review(hub: AtollClient, request: ExportRequest): Promise<string> {
  const { metadata, spec, status } = request;
  const dependents = await hub
    .view<{ items: string[] }>(exportRequestKind, metadata, 'dependents')
    .then(
      ({ items }) => items.join(', ') || 'none that the catalog knows',
      (error: unknown) => `not known: ${messageOf(error)}`,
    );
  const sources = (status.sources ?? []).map(({ cluster, ports, selector }) => [
    'From',
    `${cluster}: ${describeExposedPorts(ports)}, selector ${JSON.stringify(selector)}`,
  ]);
  return formatTable([
    ['Name', dnsNameOf(spec)],
    ...sources,
    ['To', spec.consumers?.join(', ') ?? 'every member of the set'],
    ['Until', spec.expiresAt ?? 'revoked'],
    ['Asked by', `${metadata.updatedBy}, in generation ${metadata.generation}: ${spec.reason}`],
    ['State', readyCondition(request)?.message ?? 'not known yet'],
    ['Exposure', status.exposure ?? 'not known yet'],
    ['Dependents', dependents],
  ]);
}

const decisionCommand = (action: string, description: string) =>
  new Command(action)
    .description(description)
    .argument('<name>', 'of the export request')
    .requiredOption('-p, --project <project>')
    .option('--comment <text>', 'shown to those who asked')
    .option('--dry-run', 'only show what would be decided, and who depends on it')
    .option('--generation <number>', 'refuse if the request has changed since this one', Number)
    .action(
      async (
        name: string,
        { project, comment, generation, at, dryRun, wait, timeout }: Options,
      ) => {
        const hub = connectToHub();
        const shown = await hub.get(exportRequestKind, { name, project });
        const summary = await review(hub, shown);
        const decision = { comment, at, generation: generation ?? shown.metadata.generation };
        const request = await hub.act(exportRequestKind, shown.metadata, action, decision, {
          dryRun,
        });
        if (dryRun) return console.log(summary);
        console.log(
          `${summary}\n${labelOf(request)} ${at ? `ends at ${at}` : request.status.phase?.toLowerCase()}`,
        );
        if (wait) await waitUntilReady(hub, exportRequestKind, request, timeout);
      },
    );

export const decisionCommands = [
  decisionCommand('approve', "Grants an export, for the Service's present ports and selector")
    .option('--wait', 'until the service is exported')
    .addOption(timeoutOption()),
  decisionCommand('reject', 'Turns an export request down'),
  decisionCommand('revoke', 'Withdraws an approved export').option(
    '--at <time>',
    'at this time, and warn its owners now',
  ),
];
