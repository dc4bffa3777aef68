import { atollKinds, editorSchemaOf } from '@atoll/backstage-plugin-atoll-common';
import { Command } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { formatAs } from '../output/outputFormat';

export const schemaCommand = new Command('schema')
  .description("Prints the JSON Schema of Atoll's kinds, for editors. It needs no hub")
  .option('--openapi', "print the hub's OpenAPI document instead")
  .action(async ({ openapi }: { openapi?: boolean }) => {
    console.log(
      formatAs(
        'json',
        openapi ? await connectToHub().schema('openapi') : editorSchemaOf(atollKinds),
      ),
    );
  });
