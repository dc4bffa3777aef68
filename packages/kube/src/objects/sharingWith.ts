import { isContainer } from './isContainer';

/**
 * Replaces each part of a value that was just parsed by the equal part of another, so that memory
 * holds it once. A fleet's objects differ in little but their names. Neither may be changed afterwards.
 */
export function sharingWith<T>(other: unknown, value: T): T {
  if (Object.is(value, other)) return other as T;
  if (!isContainer(value) || !isContainer(other)) return value;
  const fields: Record<string, unknown> = value;
  const [keys, otherKeys] = [Object.keys(fields), Object.keys(other)];
  let isEqual = keys.length === otherKeys.length && Array.isArray(value) === Array.isArray(other);
  for (const [at, key] of keys.entries()) {
    if (Object.hasOwn(other, key)) fields[key] = sharingWith(other[key], fields[key]);
    isEqual &&= key === otherKeys[at] && Object.is(fields[key], other[key]);
  }
  return isEqual ? (other as T) : value;
}
