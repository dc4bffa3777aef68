import { Resource } from './Resource';

export interface FieldChange {
  field: string;
  from?: unknown;
  to?: unknown;
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** A list's items by their names or references, if each has its own. */
export function byName(list: unknown[]): Map<unknown, unknown> | undefined {
  const items = new Map(list.map(item => [isObject(item) && (item.name ?? item.ref), item]));
  const isNamed = [...items.keys()].every(key => typeof key === 'string');
  return isNamed && items.size === list.length ? items : undefined;
}

function compare(field: string, from: unknown, to: unknown): FieldChange[] {
  if (JSON.stringify(from) === JSON.stringify(to)) return [];
  if (Array.isArray(from) && Array.isArray(to)) {
    const [was, is] = [byName(from), byName(to)];
    if (!was || !is) return [{ field, from, to }];
    return [...new Set([...was.keys(), ...is.keys()])].flatMap(name =>
      compare(`${field}[${String(name)}]`, was.get(name), is.get(name)),
    );
  }
  if (!isObject(from) || !isObject(to)) return [{ field, from, to }];
  return Object.keys({ ...from, ...to }).flatMap(key =>
    compare(`${field}.${key}`, from[key], to[key]),
  );
}

/** What a write changed of a resource's intent. */
export function changedFields(before?: Resource, after?: Resource): FieldChange[] {
  return [
    ...compare('metadata.labels', before?.metadata.labels, after?.metadata.labels),
    ...compare('metadata.annotations', before?.metadata.annotations, after?.metadata.annotations),
    ...compare('spec', before?.spec ?? {}, after?.spec ?? {}),
  ];
}
