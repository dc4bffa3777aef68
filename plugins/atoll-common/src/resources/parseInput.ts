import { z } from 'zod';
import { didYouMean } from './didYouMean';
import { InvalidResourceError } from './InvalidResourceError';

function messageFor(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined || issue.input === null) return 'is required';
  if (issue.code === 'unrecognized_keys' && issue.inst instanceof z.ZodObject) {
    const known = Object.keys(issue.inst.shape);
    return issue.keys
      .slice(0, 5)
      .map(key =>
        [`Unrecognized key: "${key.slice(0, 100)}"`, didYouMean(key, known) ?? []]
          .flat()
          .join('. '),
      )
      .join(' ');
  }
  if (
    issue.code === 'invalid_value' &&
    typeof issue.input === 'string' &&
    issue.values.length > 1
  ) {
    const known = issue.values.map(String);
    return [`must be one of ${known.join(', ')}`, didYouMean(issue.input, known) ?? []]
      .flat()
      .join('. ');
  }
  return undefined;
}

/** Parses outside input, or throws an error that names each bad field. */
export function parseInput<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input, { error: messageFor });
  if (result.success) return result.data;
  throw new InvalidResourceError(
    ...result.error.issues.slice(0, 100).map(issue => ({
      field: z.core.toDotPath(issue.path),
      message: (issue.code === 'invalid_key' && issue.issues[0]?.message) || issue.message,
      ...(issue.code === 'unrecognized_keys' && { unknownKey: issue.keys[0]?.slice(0, 100) }),
    })),
  );
}
