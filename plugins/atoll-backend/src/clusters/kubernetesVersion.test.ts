import { isWithin, parseVersion } from '@atoll/backstage-plugin-atoll-common';
import { expect, test } from 'vitest';
import { describeNodes } from './health/describeNodes';

test.each([
  ['v1.31.7-eks-d88609', [1, 31, 7], 'EKS'],
  ['v1.32.1+k3s1', [1, 32, 1], 'k3s'],
  ['v1.33.2-gke.100', [1, 33, 2], 'GKE'],
])('%s is compared without its suffix', (version, parts, distribution) => {
  const minor = parts.slice(0, 2).join('.');
  expect(parseVersion(version)).toEqual(parts);
  expect(isWithin(version, { min: minor, max: minor })).toBe(true);
  expect(describeNodes(version, []).distribution).toBe(distribution);
});

test.each(['v1.4.0', 'v1.29.99', 'v1.35.0', 'v2.31.0', 'v1.300.0', 'latest', ''])(
  '"%s" is outside',
  version => {
    expect(isWithin(version, { min: '1.30', max: '1.34' })).toBe(false);
  },
);
