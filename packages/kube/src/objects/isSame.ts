import { isContainer } from './isContainer';

function isSameField(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!isContainer(a) || !isContainer(b)) return JSON.stringify(a) === JSON.stringify(b);
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => isSame(item, b[index]));
  return (
    Array.isArray(a) === Array.isArray(b) &&
    Object.keys(a).every(key => isSameField(a[key], Object.hasOwn(b, key) ? b[key] : undefined)) &&
    Object.keys(b).every(key => b[key] === undefined || Object.hasOwn(a, key))
  );
}

/** Whether two values are the same as JSON: the order of keys and undefined fields do not count. */
export const isSame = (a: unknown, b: unknown): boolean => isSameField(a ?? null, b ?? null);
