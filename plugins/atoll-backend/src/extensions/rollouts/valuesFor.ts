import { Cluster, ExtensionRollout, networkOf } from '@atoll/backstage-plugin-atoll-common';
import { cloneDeepWith } from 'lodash';
import { mergeValues, Values } from '../../values/secretValues';

/** Doubled braces belong to a chart's own templates. */
const PLACEHOLDER = /(?<!\{)\{(name|podCidr|serviceCidr|labels\.[^{}\s]+)\}/g;
const LABEL = 'labels.';

type Rollout = Pick<ExtensionRollout['spec'], 'values' | 'clusterValues'>;

const isRange = (key: string) => key === 'podCidr' || key === 'serviceCidr';

/** Nothing where it is missing, or where there are several ranges to choose from. */
function factOf(cluster: Cluster, key: string): string | undefined {
  const { name, labels = {} } = cluster.metadata;
  if (key === 'name') return name;
  if (isRange(key)) {
    const ranges = networkOf(cluster)[`${key}s`];
    return ranges.length === 1 ? ranges[0] : undefined;
  }
  const label = key.slice(LABEL.length);
  return Object.hasOwn(labels, label) ? labels[label] : undefined;
}

/** What is filled in stays inside its text, whatever it looks like. */
function fill({ values, clusterValues = {} }: Rollout, textOf: (key: string) => string): Values {
  const filled = cloneDeepWith(clusterValues, (value: unknown) =>
    typeof value === 'string'
      ? value.replace(PLACEHOLDER, (_, key: string) => textOf(key))
      : undefined,
  ) as Values;
  return mergeValues(values, filled);
}

/** A rollout's values on one cluster. */
export const valuesFor = (rollout: Rollout, cluster: Cluster): Values =>
  fill(rollout, key => {
    const fact = factOf(cluster, key);
    if (fact !== undefined) return fact;
    const { name } = cluster.metadata;
    throw new Error(
      isRange(key)
        ? `The rollout needs one range for {${key}}, and ${name} has ${networkOf(cluster)[`${key}s`].join(', ') || 'none'}`
        : `The rollout needs the label ${key.slice(LABEL.length)}, which ${name} does not have`,
    );
  });

/** Values to check against the chart. What none of the clusters has is made up. */
export const sampleValues = (rollout: Rollout, clusters: Cluster[]): Values =>
  fill(
    rollout,
    key =>
      clusters.map(each => factOf(each, key)).find(fact => fact !== undefined) ??
      (isRange(key) ? '192.0.2.0/24' : 'example'),
  );
