import { z } from 'zod';
import { pageQuerySchema } from '../listing/pageOf';
import { dnsLabel } from '../resources/fields';

const project = dnsLabel().optional();

/** A misspelt `dryRun` must not go unnoticed, so unknown parameters are refused. */
export const resourceQuerySchema = z.strictObject({
  project,
  dryRun: z.stringbool().optional(),
  release: z.stringbool().optional(),
  cascade: z.stringbool().optional(),
  confirm: z.string().optional(),
});

export const historyQuerySchema = resourceQuerySchema.extend(pageQuerySchema.shape);

export const listQuerySchema = historyQuerySchema.extend({
  may: z
    .string()
    .max(64)
    .optional()
    .describe('Only those to which the caller may do this, such as approve'),
  verbs: z.stringbool().optional().describe('Also say what the caller may do to each'),
});

export const feedQuerySchema = z.strictObject({
  since: z.coerce.number().int().min(0).optional(),
  waitSeconds: z.coerce.number().min(0).max(60).default(0),
});

export type ListQuery = Omit<
  z.infer<typeof listQuerySchema>,
  'dryRun' | 'release' | 'cascade' | 'confirm'
>;
