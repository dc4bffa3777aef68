import { FieldProblem, InvalidResourceError } from '@atoll/backstage-plugin-atoll-common';
import get from 'lodash/get';
import set from 'lodash/fp/set';
import toPath from 'lodash/toPath';
import { parse } from 'yaml';
import { parsePairs } from './parsePairs';

interface Option {
  id: string;
  label?: string;
}

/** A form edits a document. A field's path is the one that the hub's refusals name. */
export interface Field {
  path: string;
  label: string;
  /** Default: text, or a choice if there are options. */
  type?: 'number' | 'long' | 'yaml' | 'pairs' | 'switch' | 'several' | 'member';
  options?: (string | Option)[];
  description?: string;
  placeholder?: string;
  /** What a switch shows until it is touched. */
  preset?: unknown;
  isRequired?: boolean;
  /** The path of what is emptied when this is filled in. */
  excludes?: string;
  /** The object that contains it is left out while all of its fields are empty. */
  isOptionalPart?: boolean;
  /** Makes it a list, whose items have these fields. */
  items?: { noun: string; blank: object; fields(path: string): Field[] };
}

export type FieldsOf<Document> = (document: Document) => (Field | false | undefined)[];

/** Stands in the document until the form is sent. */
export class TypedYaml {
  constructor(readonly text: string) {}
}

export const itemPaths = (document: object, { path }: Field) =>
  ((get(document, path) ?? []) as unknown[]).map((_, index) => `${path}[${index}]`);

/** With those of each item in each list. */
export const allFields = (document: object, fields: Field[]): Field[] =>
  fields.flatMap(field => {
    const { items } = field;
    return [
      field,
      ...(items ? allFields(document, itemPaths(document, field).flatMap(items.fields)) : []),
    ];
  });

/** The innermost field that contains what a problem is about, or else the only one inside it. */
export function fieldFor({ field }: FieldProblem, fields: Field[]): Field | undefined {
  const isInside = (inner: string, outer: string) =>
    toPath(outer).every((step, index) => step === toPath(inner)[index]);
  const below = fields.filter(({ path }) => isInside(path, field));
  return (
    fields.findLast(({ path }) => isInside(field, path)) ??
    (below.length === 1 ? below[0] : undefined)
  );
}

/** The document as the hub takes it. It throws for YAML that does not parse. */
export function finish<Document extends object>(document: Document, fields: Field[]): Document {
  return fields.reduce((result, { path, type, isRequired, isOptionalPart }) => {
    const value: unknown = get(result, path);
    const parent = toPath(path).slice(0, -1);
    if (
      isOptionalPart &&
      Object.values((get(result, parent) ?? {}) as object).every(each => each === undefined)
    )
      return set(parent, undefined, result);
    if (isRequired && (value ?? '') === '')
      throw new InvalidResourceError({ field: path, message: 'is required' });
    if (typeof value === 'string' && (!type || type === 'member'))
      return set(path, value.trim(), result);
    if (!(value instanceof TypedYaml)) return result;
    try {
      const parsed = type === 'pairs' ? parsePairs(value.text) : (parse(value.text) as unknown);
      return set(path, parsed ?? undefined, result);
    } catch (error) {
      throw new InvalidResourceError({
        field: path,
        message: (error as Error).message.replace(/:\n.*/s, ''),
      });
    }
  }, document);
}
