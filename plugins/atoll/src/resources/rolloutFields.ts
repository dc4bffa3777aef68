import { ClusterUpgrade, RolloutStrategy } from '@atoll/backstage-plugin-atoll-common';
import toPath from 'lodash/toPath';
import { Field } from '../forms/Field';
import { formatPairs } from './formatting';

const OPERATORS = { In: 'is', NotIn: 'is not', Exists: 'is set', DoesNotExist: 'is not set' };

export const selectorField = (description: string): Field => ({
  path: 'spec.selector.matchLabels',
  label: 'Cluster labels',
  type: 'pairs',
  placeholder: 'env: prod',
  description: `One on each line, as env: prod. ${description}`,
});

export const STRATEGY: Field[] = [
  {
    path: 'spec.strategy.waves',
    label: 'Waves',
    description: 'Each goes before the next. Clusters that are in none come last.',
    items: {
      noun: 'wave',
      blank: {},
      fields: at => [
        {
          path: `${at}.matchLabels`,
          label: `Labels of wave ${Number(toPath(at).at(-1)) + 1}`,
          type: 'pairs',
          placeholder: 'ring: canary',
        },
      ],
    },
  },
  {
    path: 'spec.strategy.atOnce',
    label: 'Clusters at once',
    type: 'number',
    placeholder: '1',
    isOptionalPart: true,
  },
  {
    path: 'spec.strategy.waitSeconds',
    label: 'Seconds between waves',
    type: 'number',
    placeholder: '0',
    isOptionalPart: true,
  },
];

export function describeSelector({
  matchLabels,
  matchExpressions = [],
}: ClusterUpgrade['spec']['selector']) {
  const terms = matchExpressions.map(({ key, operator, values = [] }) =>
    [key, OPERATORS[operator], values.join(' or ')].join(' ').trim(),
  );
  return [formatPairs(matchLabels, '='), ...terms].filter(Boolean).join(', ') || 'All that suit';
}

export function describeStrategy({ waves = [], atOnce = 1, waitSeconds }: RolloutStrategy = {}) {
  const wait = waitSeconds && `${waitSeconds} s between waves`;
  return [`${atOnce} at once`, ...(waves.length && wait ? [wait] : [])].join(', ');
}
