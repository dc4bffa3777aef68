import { ConfigReader } from '@backstage/config';
import { expect, test } from 'vitest';
import { readMountPath } from './readMountPath';

const page = path => ({ extensions: ['api:x', { 'page:atoll': { config: { path } } }] });

test.for([
  [{}, '/atoll/network'],
  [{ app: page('/platform/fleet') }, '/platform/fleet/network'],
  [{ app: page('/') }, '/network'],
  [{ app: page('/a'), atoll: { mountPath: 'k8s/' } }, '/k8s/network'],
])('with %j, a link leads to %s', ([data, link]) => {
  const mounted = readMountPath(new ConfigReader(data));
  expect([mounted('/atoll/network'), mounted('/catalog')]).toEqual([link, '/catalog']);
});

test('an address is no path', () => {
  const config = new ConfigReader({ atoll: { mountPath: 'https://example.com/x' } });
  expect(() => readMountPath(config)).toThrow('It must be a path');
});
