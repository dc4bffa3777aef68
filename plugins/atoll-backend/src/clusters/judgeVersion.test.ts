import { expect, test } from 'vitest';
import { judgeVersion } from './judgeVersion';

test.each([
  ['v1.30.0', undefined, 'tested', '1.30.0 is within the accepted 1.30 or later'],
  ['v1.34.99+k3s1', undefined, 'tested', '1.34.99 is within'],
  ['v1.35.0-eks-1', undefined, 'untested', '1.35.0 is untested: Atoll is tested up to 1.34'],
  ['v1.100.0', undefined, 'untested', 'untested'],
  ['v2.0.0', undefined, 'untested', 'untested'],
  ['v1.29.9', undefined, 'outside', '1.29.9 is outside the accepted 1.30 or later'],
  ['latest', undefined, 'outside', '"latest" is outside'],
  ['v1.36.4', '1.36', 'untested', 'untested'],
  ['v1.37.0', '1.36', 'outside', '1.37.0 is outside the accepted 1.30 to 1.36'],
  ['v1.34.0', '1.33', 'outside', '1.30 to 1.33'],
])('%s with the max %s is %s', (version, max, standing, text) => {
  const verdict = judgeVersion(version, { min: '1.30', max });
  expect(verdict.standing).toBe(standing);
  expect(verdict.message).toContain(text);
});
