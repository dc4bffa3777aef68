import { join } from 'node:path';
import { messageOf } from '@atoll/kube';
import { Command } from 'commander';
import { runDemo } from './control/runDemo';
import { startDemo } from './portal/startDemo';
import { interruption } from './processes/interruption';

const { reset } = new Command('npm start --')
  .description('Runs the lab and the portal until interrupted')
  .option('--reset', 'delete the clusters and the data of earlier runs first')
  .parse()
  .opts<{ reset?: boolean }>();

const signal = interruption();
try {
  await runDemo({
    dir: join(import.meta.dirname, '../../.atoll'),
    reset,
    signal,
    log: message => console.log(message),
    startPortal: startDemo,
  });
} catch (error) {
  if (!signal.aborted) {
    console.error(messageOf(error));
    process.exitCode = 1;
  }
}
// A portal that was interrupted while it started may still be waiting for its clusters.
process.exit();
