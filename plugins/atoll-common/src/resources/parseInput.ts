import { z } from 'zod';
import { didYouMean } from './didYouMean';
import { InvalidResourceError } from './InvalidResourceError';

const TYPES: Record<string, string> = {
  string: 'text, in quotes if it looks like something else',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'pairs of key: value',
  record: 'pairs of key: value',
};

function messageFor(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined || issue.input === null) return 'is required';
  if (issue.code === 'invalid_type' && issue.expected in TYPES)
    return `must be ${TYPES[issue.expected]}`;
  if (issue.code === 'too_small' && issue.origin === 'number' && issue.inclusive)
    return `must be at least ${issue.minimum}`;
  if (issue.code === 'too_big' && issue.origin === 'number' && issue.inclusive)
    return `must be at most ${issue.maximum}`;
  if (issue.code === 'too_big' && (issue.origin === 'array' || issue.origin === 'string'))
    return `may have at most ${issue.maximum} ${issue.origin === 'array' ? 'items' : 'characters'}`;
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
