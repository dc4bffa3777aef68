import { Resource } from './Resource';

export interface FieldChange {
  field: string;
  from?: unknown;
  to?: unknown;
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

function compare(field: string, from: unknown, to: unknown): FieldChange[] {
  if (!isObject(from) || !isObject(to)) return from === to ? [] : [{ field, from, to }];
  return Object.keys({ ...from, ...to }).flatMap(key =>
    compare(Array.isArray(to) ? `${field}[${key}]` : `${field}.${key}`, from[key], to[key]),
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
