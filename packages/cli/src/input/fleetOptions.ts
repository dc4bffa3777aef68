import { Source } from '@atoll/backstage-plugin-atoll-common';
import { Command } from 'commander';
import { FileDocument, readDocuments } from './readDocuments';
import { withoutRepeats } from './withoutRepeats';

/** What `apply` and `diff` both take. */
export interface FleetOptions {
  filename: string[];
  source?: string;
  prune?: boolean;
  adopt?: boolean;
}

export const withFleetOptions = (command: Command) =>
  command
    .requiredOption(
      '-f, --filename <path...>',
      'a YAML or JSON file, a folder of them or with a kustomization, or - for standard input',
    )
    .option('--source <name>', 'a name for these files, under which the hub notes what they make')
    .option('--prune', 'take away what this source has made, and the files no longer hold')
    .option('--adopt', 'count those that exist already as made by this source');

export async function readFleet({ filename, source: name, prune, adopt }: FleetOptions): Promise<{
  documents: FileDocument[];
  body: { items: unknown[]; source?: Source };
}> {
  if (name === undefined && (prune ?? adopt))
    throw new Error(`--${prune ? 'prune' : 'adopt'} needs --source NAME, to know what is its own`);
  const documents = withoutRepeats((await Promise.all(filename.map(readDocuments))).flat());
  const source = name === undefined ? undefined : { name, prune, adopt };
  return { documents, body: { items: documents.map(each => each.value), source } };
}
