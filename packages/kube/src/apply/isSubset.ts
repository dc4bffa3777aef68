/**
 * Whether `live` has everything in `wanted`. Fields that the server or others added do not count,
 * and neither does an empty list or map that the server dropped.
 */
export function isSubset(wanted: unknown, live: unknown): boolean {
  if (wanted === undefined) return true;
  if (Array.isArray(wanted)) {
    const items = live ?? [];
    return (
      Array.isArray(items) &&
      items.length === wanted.length &&
      wanted.every((item, index) => isSubset(item, items[index]))
    );
  }
  if (typeof wanted === 'object' && wanted !== null) {
    const fields = live ?? {};
    return (
      typeof fields === 'object' &&
      Object.entries(wanted).every(([key, value]) => isSubset(value, Reflect.get(fields, key)))
    );
  }
  return wanted === live;
}
