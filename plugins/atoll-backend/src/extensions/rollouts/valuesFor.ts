import { Cluster, ExtensionRollout } from '@atoll/backstage-plugin-atoll-common';
import { cloneDeepWith } from 'lodash';
import { mergeValues, Values } from '../../values/secretValues';

/** Doubled braces belong to a chart's own templates. */
const PLACEHOLDER = /(?<!\{)\{(?:name|labels\.([^{}\s]+))\}/g;

/** A rollout's values on one cluster. What is filled in stays inside its text, whatever it looks like. */
export function valuesFor(
  { values, clusterValues = {} }: Pick<ExtensionRollout['spec'], 'values' | 'clusterValues'>,
  { name, labels = {} }: Pick<Cluster['metadata'], 'name' | 'labels'>,
): Values {
  function fill(_: string, key?: string): string {
    if (key === undefined) return name;
    if (Object.hasOwn(labels, key)) return labels[key] ?? '';
    throw new Error(`The rollout needs the label ${key}, which ${name} does not have`);
  }
  const filled = cloneDeepWith(clusterValues, (value: unknown) =>
    typeof value === 'string' ? value.replace(PLACEHOLDER, fill) : undefined,
  ) as Values;
  return mergeValues(values, filled);
}

/** A cluster to check the values for. A label that it lacks is taken from another, or made up. */
export function sampleOf({ clusterValues }: ExtensionRollout['spec'], clusters: Cluster[]) {
  const keys = [...JSON.stringify(clusterValues ?? {}).matchAll(PLACEHOLDER)].flatMap(([, key]) =>
    key ? [key] : [],
  );
  const valueOf = (key: string) =>
    clusters.map(each => each.metadata.labels?.[key]).find(value => typeof value === 'string');
  return {
    name: clusters[0]?.metadata.name ?? 'example',
    labels: Object.fromEntries(keys.map(key => [key, valueOf(key) ?? 'example'])),
  };
}
