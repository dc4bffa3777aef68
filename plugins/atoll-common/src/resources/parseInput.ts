import { z } from 'zod';
import { InvalidResourceError } from './InvalidResourceError';

/** Parses outside input, or throws an error that names each bad field. */
export function parseInput<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input, {
    error: issue => (issue.input === undefined || issue.input === null ? 'is required' : undefined),
  });
  if (result.success) return result.data;
  throw new InvalidResourceError(
    ...result.error.issues.slice(0, 100).map(issue => ({
      field: z.core.toDotPath(issue.path),
      message: (issue.code === 'invalid_key' && issue.issues[0]?.message) || issue.message,
    })),
  );
}
