import { RolloutStrategy } from '@atoll/backstage-plugin-atoll-common';
import { Field } from '../forms/Field';

export const selectorField = (description: string): Field => ({
  path: 'spec.selector.matchLabels',
  label: 'Cluster labels',
  type: 'yaml',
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
          label: 'Its labels',
          type: 'yaml',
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

export function describeStrategy({ waves = [], atOnce = 1, waitSeconds }: RolloutStrategy = {}) {
  const wait = waitSeconds && `${waitSeconds} s between waves`;
  return [`${atOnce} at once`, ...(waves.length && wait ? [wait] : [])].join(', ');
}
