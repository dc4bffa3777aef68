import { extensionInstallKind, InstallValues } from '@atoll/backstage-plugin-atoll-common';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { timeoutOption, waitUntilReady } from '../hub/waiting';
import { labelOf } from '../output/labelOf';
import { formatAs } from '../output/outputFormat';

const valuesCommand = new Command('values')
  .description('Prints the Helm values of an ExtensionInstall, for a tool that installs it instead')
  .argument('<name>')
  .action(async (name: string) => {
    const given = await connectToHub().view<InstallValues>(
      extensionInstallKind,
      { name },
      'values',
    );
    console.log(
      `# ${given.chart} ${given.version} from ${given.source}, as the release ${given.releaseName} in ${given.namespace}`,
    );
    console.log(formatAs('yaml', given.values));
  });

const retryCommand = new Command('retry')
  .description("Tries an ExtensionInstall's change again after it was rolled back")
  .argument('<name>')
  .option('--wait', 'until it is ready')
  .addOption(timeoutOption())
  .action(async (name: string, { wait, timeout }: { wait?: boolean; timeout: number }) => {
    const hub = connectToHub();
    const install = await hub.act(extensionInstallKind, { name }, 'retry');
    console.log(`${labelOf(install)} is being tried again`);
    if (wait) await waitUntilReady(hub, extensionInstallKind, install, timeout);
  });

export const extensionCommands = [valuesCommand, retryCommand];
