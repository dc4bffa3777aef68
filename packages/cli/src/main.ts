#!/usr/bin/env node
import { messageOf } from '@atoll/kube';
import { Command } from 'commander';
import { applyCommand } from './commands/applyCommand';
import { decisionCommands } from './commands/decisionCommands';
import { deleteCommand } from './commands/deleteCommand';
import { diagnoseCommand } from './commands/diagnoseCommand';
import { extensionCommands } from './commands/extensionCommands';
import { getCommand } from './commands/getCommand';
import { historyCommand } from './commands/historyCommand';
import { importCommand } from './commands/importCommand';
import { lifecycleCommands } from './commands/lifecycleCommands';
import { namespaceCommands } from './commands/namespaceCommands';
import { registerCommand } from './commands/registerCommand';
import { rotateCommand } from './commands/rotateCommand';
import { submitCommand } from './commands/submitCommand';
import { verifyCommand } from './commands/verifyCommand';

const program = new Command('atollctl')
  .description('Talks to the hub at ATOLL_URL, as the holder of the Backstage token in ATOLL_TOKEN')
  .addCommand(applyCommand)
  .addCommand(getCommand)
  .addCommand(deleteCommand)
  .addCommand(historyCommand)
  .addCommand(importCommand)
  .addCommand(registerCommand)
  .addCommand(rotateCommand)
  .addCommand(diagnoseCommand)
  .addCommand(verifyCommand);
for (const command of [
  ...lifecycleCommands,
  ...extensionCommands,
  ...namespaceCommands,
  submitCommand,
  ...decisionCommands,
])
  program.addCommand(command);

program.parseAsync().catch((error: unknown) => {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
});
