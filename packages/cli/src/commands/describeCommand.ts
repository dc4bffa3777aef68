import {
  accessRequestKind,
  clusterKind,
  exportRequestKind,
  ServiceUse,
  TunnelFigures,
} from '@atoll/backstage-plugin-atoll-common';
import { messageOf } from '@atoll/kube';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { findTarget, nameIn } from '../hub/findKind';
import { formatSteps } from '../output/formatSteps';
import { formatTable } from '../output/formatTable';
import { formatTunnels } from '../output/formatTunnels';
import { formatUse } from '../output/formatUse';
import { historyRow } from '../output/historyRow';
import { formatAs } from '../output/outputFormat';
import { ageOf, withHeading } from '../output/resourceRows';

const RECENT = 5;

const pairs = (marks: Record<string, string> = {}) =>
  Object.entries(marks)
    .map(pair => pair.join('='))
    .join(', ');

export const describeCommand = new Command('describe')
  .description('Shows a resource in full, with its conditions and its latest changes')
  .argument('<kind>')
  .argument('[name]')
  .option('-p, --project <project>')
  .action(async (word: string, given: string | undefined, { project }: { project?: string }) => {
    const hub = connectToHub();
    const { kind, name } = await findTarget(hub, word, given);
    const target = nameIn(kind, name, project);
    const resource = await hub.get(kind, target);
    const isMember = kind.kind === clusterKind.kind && 'mesh' in resource.status;
    const isRequest = [exportRequestKind.kind, accessRequestKind.kind].includes(kind.kind);
    const [verbs, history, tunnels, callers] = await Promise.all([
      hub.verbs(kind, target),
      hub.historyPage(kind, target, { limit: RECENT }),
      isMember
        ? hub.view<TunnelFigures>(kind, target, 'tunnels').then(formatTunnels, messageOf)
        : undefined,
      isRequest
        ? hub.view<ServiceUse>(kind, target, 'callers').then(formatUse, messageOf)
        : undefined,
    ]);
    const { metadata, spec } = resource;
    const { conditions, observedGeneration, progress, ...status } = {
      progress: undefined,
      ...resource.status,
    };

    const facts = Object.entries({
      Name: metadata.name,
      Kind: resource.kind,
      Project: metadata.project,
      Labels: pairs(metadata.labels),
      Annotations: pairs(metadata.annotations),
      Created: `${metadata.creationTimestamp} by ${metadata.createdBy}`,
      'Managed for': metadata.managedBy,
      Source: metadata.source,
      Deleting: metadata.deletionTimestamp,
      'You may': verbs.join(', '),
    });
    const sections = Object.entries({
      Spec: formatAs('yaml', spec),
      Status: Object.keys(status).length ? formatAs('yaml', status) : undefined,
      Steps: formatSteps(resource),
      Tunnels: tunnels,
      Callers: callers,
      Conditions: formatTable([
        ['TYPE', 'STATUS', 'REASON', 'AGE', 'MESSAGE'],
        ...conditions.map(each => [
          each.type,
          each.status,
          each.reason,
          ageOf(each.lastTransitionTime),
          each.message,
        ]),
      ]),
      History: formatTable(withHeading(history.items.map(historyRow))),
    });
    console.log(
      formatTable(facts.flatMap(([label, value]) => (value ? [[`${label}:`, value]] : []))),
    );
    for (const [title, text] of sections)
      if (text) console.log(`\n${title}:\n${text.replace(/^/gm, '  ')}`);
  });
