import {
  accessRequestKind,
  AtollApiError,
  AtollClient,
  budgetRequestKind,
  exportRequestKind,
  ResourceName,
} from '@atoll/backstage-plugin-atoll-common';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { findTarget } from '../hub/findKind';
import { timeoutOption, waitUntilReady } from '../hub/waiting';
import { labelOf } from '../output/labelOf';
import { reviewAccess, reviewBudget, reviewExport } from '../output/reviewRequest';

interface Options {
  project: string;
  comment?: string;
  generation?: number;
  at?: string;
  expiresAt?: string;
  dryRun?: boolean;
  wait?: boolean;
  timeout: number;
}

async function review(hub: AtollClient, kind: string, name: ResourceName) {
  if (kind === accessRequestKind.kind) {
    const shown = await hub.get(accessRequestKind, name);
    return { shown, summary: await reviewAccess(hub, shown) };
  }
  if (kind === budgetRequestKind.kind) {
    const shown = await hub.get(budgetRequestKind, name);
    return { shown, summary: await reviewBudget(hub, shown) };
  }
  if (kind !== exportRequestKind.kind)
    throw new Error(
      `A ${kind} is not decided. Name an exportrequest, an accessrequest or a budgetrequest`,
    );
  const shown = await hub.get(exportRequestKind, name);
  return { shown, summary: await reviewExport(hub, shown) };
}

const decisionCommand = (action: string, description: string) =>
  new Command(action)
    .description(description)
    .argument(
      '<[kind/]name>',
      'an exportrequest, which is the default, an accessrequest or a budgetrequest',
    )
    .requiredOption('-p, --project <project>', 'the project that holds the request')
    .option('--comment <text>', 'shown to those who asked')
    .option('--dry-run', 'only show what would be decided, and who calls it')
    .option('--generation <number>', 'refuse if the request has changed since this one', Number)
    .action(async (given: string, options: Options) => {
      const { project, comment, generation, at, expiresAt, dryRun } = options;
      const hub = connectToHub();
      const { kind, name = '' } = given.includes('/')
        ? await findTarget(hub, given, undefined)
        : { kind: exportRequestKind, name: given };
      if (expiresAt && kind.kind !== accessRequestKind.kind)
        throw new Error(
          '--expires-at is for an accessrequest. To end an export sooner, use "revoke --at"',
        );
      const { shown, summary } = await review(hub, kind.kind, { name, project }).catch(
        (error: unknown) => {
          if (!(error instanceof AtollApiError) || ![403, 404].includes(error.status)) throw error;
          const hint = given.includes('/')
            ? '-p names the project that asked'
            : `For another kind, write accessrequest/${name} or budgetrequest/${name}`;
          throw new Error(`${error.message}. ${hint}`, { cause: error });
        },
      );
      const decision = {
        comment,
        at,
        expiresAt,
        generation: generation ?? shown.metadata.generation,
      };
      const request = await hub.act(kind, shown.metadata, action, decision, { dryRun });
      if (dryRun) return console.log(summary);
      const { phase = '', awaiting } = request.status as { phase?: string; awaiting?: string[] };
      const isHalfApproved = action === 'approve' && phase === 'Pending';
      const outcome = isHalfApproved
        ? `has your approval, and awaits that of the ${awaiting?.[0] === 'owners' ? "service's owners" : "set's approvers"}`
        : phase.toLowerCase();
      console.log(
        `${summary}\n${labelOf(request)} ${at ? `ends at ${at}` : outcome}${expiresAt ? `, until ${expiresAt}` : ''}`,
      );
      if (options.wait && !isHalfApproved)
        await waitUntilReady(hub, kind, request, options.timeout);
    });

export const decisionCommands = [
  decisionCommand(
    'approve',
    "Grants an export, for the Service's present ports and selector, a project's access, or a budget",
  )
    .option('--expires-at <time>', 'end the access sooner than was asked for')
    .option('--wait', 'until it is in force')
    .addOption(timeoutOption()),
  decisionCommand('reject', 'Turns a request down'),
  decisionCommand('revoke', 'Withdraws an approved export or access').option(
    '--at <time>',
    'at this time, and warn those who asked now',
  ),
];
