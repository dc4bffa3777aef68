const nameOf = (item: unknown) => (item as { name?: unknown } | null)?.name;

/**
 * Whether `live` has everything in `wanted`. Fields that the server or others added do not count,
 * and neither does an empty list or map that the server dropped. With `byName`, a list of named
 * items may have others too, in any order.
 */
export function isSubset(
  wanted: unknown,
  live: unknown,
  options: { byName?: boolean } = {},
): boolean {
  if (wanted === undefined) return true;
  if (Array.isArray(wanted)) {
    const items = live ?? [];
    if (!Array.isArray(items)) return false;
    if (options.byName && wanted.length && wanted.every(nameOf)) {
      return wanted.every(item => items.some(other => isSubset(item, other, options)));
    }
    return (
      items.length === wanted.length &&
      wanted.every((item, index) => isSubset(item, items[index], options))
    );
  }
  if (typeof wanted === 'object' && wanted !== null) {
    const fields = live ?? {};
    return (
      typeof fields === 'object' &&
      Object.entries(wanted).every(([key, value]) =>
        isSubset(value, Reflect.get(fields, key), options),
      )
    );
  }
  return wanted === live;
}
