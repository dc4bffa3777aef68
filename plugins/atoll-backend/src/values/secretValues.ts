import { ReleaseSpec } from '@atoll/backstage-plugin-atoll-common';
import { isPlainObject, mapValues } from 'lodash';
import { isReference } from '../credentials/SecretStore';
import { isNamedLikeSecret } from './isNamedLikeSecret';

export type Values = ReleaseSpec['values'];
export type HasValues = Pick<ReleaseSpec, 'values' | 'secretValues'>;
type Value = Values[string];

const isMap = (value: unknown): value is Values => isPlainObject(value);

/** A list is one leaf, since Helm replaces lists and merges only maps. */
function mapLeaves(
  values: Values,
  change: (leaf: Value, path: string[]) => Value,
  parent: string[] = [],
): Values {
  return mapValues(values, (value, key) =>
    isMap(value) ? mapLeaves(value, change, [...parent, key]) : change(value, [...parent, key]),
  );
}

export function mergeValues(base: Values, over: Values = {}): Values {
  return {
    ...base,
    ...mapValues(over, (value, key) => {
      const below = base[key];
      return isMap(value) && isMap(below) ? mergeValues(below, value) : value;
    }),
  };
}

/** By the JSON of each one's path. */
export function referencesIn(values: Values): Map<string, string> {
  const found = new Map<string, string>();
  mapLeaves(values, (leaf, path) => {
    if (isReference(leaf)) found.set(JSON.stringify(path), leaf);
    return leaf;
  });
  return found;
}

/** Where a chart's schema says `writeOnly`, or the format `password`. */
export function secretPathsIn(schema: unknown): string[][] {
  if (!isMap(schema)) return [];
  if (schema.writeOnly === true || schema.format === 'password') return [[]];
  return Object.entries(isMap(schema.properties) ? schema.properties : {}).flatMap(([key, child]) =>
    secretPathsIn(child).map(path => [key, ...path]),
  );
}

/** Puts what `hide` gives in place of each secret leaf. */
export function hideSecrets<Spec extends HasValues>(
  spec: Spec,
  secretPaths: string[][],
  hide: (json: string, path: string[]) => string,
): Spec {
  const hidden = (leaf: Value, path: string[]) =>
    leaf === null || isReference(leaf) ? leaf : hide(JSON.stringify(leaf), path);
  const isSecret = (path: string[]) =>
    secretPaths.some(prefix => prefix.every((key, index) => key === path[index]));
  return {
    ...spec,
    values: mapLeaves(spec.values, (leaf, path) =>
      isSecret(path) || isNamedLikeSecret(leaf, path) ? hidden(leaf, path) : leaf,
    ),
    ...(spec.secretValues && { secretValues: mapLeaves(spec.secretValues, hidden) }),
  };
}

/** Leaves the references that it is not given. */
export const revealSome = (values: Values, secrets: ReadonlyMap<string, string>) =>
  mapLeaves(values, leaf => {
    const json = isReference(leaf) && secrets.get(leaf);
    return json ? (JSON.parse(json) as Value) : leaf;
  });

export function revealSecrets(values: Values, secrets: ReadonlyMap<string, string>): Values {
  return mapLeaves(values, (leaf, path) => {
    if (!isReference(leaf)) return leaf;
    const json = secrets.get(leaf);
    if (json === undefined) {
      throw new Error(
        `${path.join('.')} refers to a secret value that this hub does not have, or has no key for. Give the value itself`,
      );
    }
    return JSON.parse(json) as Value;
  });
}

/** Helm and API servers quote the values that they refuse, as they are or encoded. */
export function redact(message: string, secrets: ReadonlyMap<string, string>): string {
  const texts: string[] = [];
  for (const json of secrets.values()) {
    JSON.parse(json, (_, value: unknown) => {
      if (typeof value === 'string' || typeof value === 'number') texts.push(String(value));
      return value;
    });
  }
  return texts
    .flatMap(text => [
      text,
      JSON.stringify(text).slice(1, -1),
      JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'"),
      Buffer.from(text).toString('base64'),
    ])
    .filter(Boolean)
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, text) => rest.replaceAll(text, '***'), message);
}
