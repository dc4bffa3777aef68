import { z } from 'zod';
import { dnsLabel } from '../resources/fields';

const MAX_DOCUMENTS = 500;

export const sourceSchema = z.strictObject({
  name: dnsLabel(),
  prune: z
    .boolean()
    .optional()
    .describe('Take away what this source has made, and the documents no longer hold'),
  adopt: z.boolean().optional().describe('Count the documents that exist already as its own'),
});

export const applySchema = z
  .strictObject({
    items: z.array(z.unknown()).max(MAX_DOCUMENTS, `at most ${MAX_DOCUMENTS} documents go at once`),
    source: sourceSchema.optional(),
  })
  .refine(({ items, source }) => items.length || !source?.prune, {
    path: ['items'],
    error: 'must not be empty, since that would prune everything',
  });

/** A named set of files, such as a folder in git. */
export type Source = z.infer<typeof sourceSchema>;
