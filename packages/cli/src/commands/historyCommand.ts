import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { findKind, nameIn } from '../hub/findKind';
import { formatTable } from '../output/formatTable';
import { formatAs, OutputFormat, outputOption } from '../output/outputFormat';

export const historyCommand = new Command('history')
  .description('Shows who changed a resource, newest first')
  .argument('<kind>')
  .argument('<name>')
  .option('-p, --project <project>')
  .addOption(outputOption())
  .action(
    async (word: string, name: string, options: { project?: string; output?: OutputFormat }) => {
      const hub = connectToHub();
      const kind = await findKind(hub, word);
      const items = await hub.history(kind, nameIn(kind, name, options.project));
      const rows = items.map(({ revision, time, actor, verb }) => [
        `${revision}`,
        time,
        actor,
        verb,
      ]);
      console.log(
        options.output
          ? formatAs(options.output, { items })
          : formatTable([['REVISION', 'TIME', 'BY', 'CHANGE'], ...rows]),
      );
    },
  );
