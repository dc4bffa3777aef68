#!/usr/bin/env node
import { messageOf } from '@atoll/kube';
import { Command } from 'commander';
import { version } from '../package.json';
import { applyCommand } from './commands/applyCommand';
import { completeCommand, completionCommand } from './commands/completionCommands';
import { decisionCommands } from './commands/decisionCommands';
import { deleteCommand } from './commands/deleteCommand';
import { describeCommand } from './commands/describeCommand';
import { diagnoseCommand } from './commands/diagnoseCommand';
import { diffCommand } from './commands/diffCommand';
import { extensionCommands } from './commands/extensionCommands';
import { gatherCommand } from './commands/gatherCommand';
import { getCommand } from './commands/getCommand';
import { historyCommand } from './commands/historyCommand';
import { importCommand } from './commands/importCommand';
import { lifecycleCommands } from './commands/lifecycleCommands';
import { loginCommands } from './commands/loginCommands';
import { namespaceCommands } from './commands/namespaceCommands';
import { registerCommand } from './commands/registerCommand';
import { resumeCommand } from './commands/resumeCommand';
import { rotateCommand } from './commands/rotateCommand';
import { schemaCommand } from './commands/schemaCommand';
import { submitCommand } from './commands/submitCommand';
import { verifyCommand } from './commands/verifyCommand';
import { EXAMPLES } from './examples';

const program = new Command('atollctl')
  .description(
    'Manages an Atoll hub. Start with "atollctl login", or set ATOLL_URL and ATOLL_TOKEN',
  )
  .version(version);

const GROUPS = {
  'Signing in': loginCommands,
  Resources: [
    getCommand,
    describeCommand,
    diffCommand,
    applyCommand,
    deleteCommand,
    historyCommand,
    schemaCommand,
  ],
  Namespaces: namespaceCommands,
  Requests: [submitCommand, ...decisionCommands],
  Clusters: [importCommand, registerCommand, rotateCommand, resumeCommand, ...lifecycleCommands],
  Extensions: extensionCommands,
  'The mesh': [diagnoseCommand, verifyCommand, gatherCommand],
  'Your shell': [completionCommand],
};
for (const [group, commands] of Object.entries(GROUPS)) {
  for (const command of commands) {
    const examples = EXAMPLES[command.name()]?.map(line => `  atollctl ${line}`) ?? [];
    program.addCommand(
      command.helpGroup(`${group}:`).addHelpText('after', ['\nExamples:', ...examples].join('\n')),
    );
  }
}

program.addCommand(completeCommand, { hidden: true });

program.parseAsync().catch((error: unknown) => {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode ||= 1;
});
