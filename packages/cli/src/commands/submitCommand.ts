import { exportRequestKind, isDraft } from '@atoll/backstage-plugin-atoll-common';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { labelOf } from '../output/labelOf';

export const submitCommand = new Command('submit')
  .description('Turns the draft that Atoll made for a ServiceExport into your request')
  .argument('<name>')
  .requiredOption('-p, --project <project>')
  .requiredOption('--reason <text>', 'the approver reads this')
  .option('--consumers <cluster...>', 'default: the whole set')
  .action(
    async (
      name: string,
      { project, reason, consumers }: { project: string; reason: string; consumers?: string[] },
    ) => {
      const hub = connectToHub();
      const draft = await hub.get(exportRequestKind, { name, project });
      if (!isDraft(draft))
        throw new Error(`${labelOf(draft)} is not a draft. Change it with "atollctl apply"`);
      await hub.create(exportRequestKind, {
        metadata: { name, project },
        spec: {
          ...draft.spec,
          reason,
          ...(consumers && { consumers: consumers.flatMap(each => each.split(',')) }),
        },
      });
      console.log(`${labelOf(draft)} submitted`);
    },
  );
