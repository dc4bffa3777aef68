import { exportRequestKind } from '@atoll/backstage-plugin-atoll-common';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { timeoutOption, waitUntilReady } from '../hub/waiting';
import { labelOf } from '../output/labelOf';

interface Options {
  project: string;
  comment?: string;
  generation?: number;
  wait?: boolean;
  timeout: number;
}

const decisionCommand = (action: string, description: string) =>
  new Command(action)
    .description(description)
    .argument('<name>', 'of the export request')
    .requiredOption('-p, --project <project>')
    .option('--comment <text>', 'shown to those who asked')
    .option('--generation <number>', 'refuse if the request has changed since this one', Number)
    .action(async (name: string, { project, comment, generation, wait, timeout }: Options) => {
      const hub = connectToHub();
      const request = await hub.act(exportRequestKind, { name, project }, action, {
        comment,
        generation,
      });
      console.log(`${labelOf(request)} ${request.status.phase?.toLowerCase()}`);
      if (wait) await waitUntilReady(hub, exportRequestKind, request, timeout);
    });

export const decisionCommands = [
  decisionCommand('approve', "Grants an export, for the Service's present ports and selector")
    .option('--wait', 'until the service is exported')
    .addOption(timeoutOption()),
  decisionCommand('reject', 'Turns an export request down'),
  decisionCommand('revoke', 'Withdraws an approved export'),
];
