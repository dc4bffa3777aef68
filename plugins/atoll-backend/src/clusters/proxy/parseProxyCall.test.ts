import { expect, test } from 'vitest';
import { parseProxyCall } from './parseProxyCall';

const parse = (path, query = {}) => parseProxyCall({ cluster: 'east', method: 'GET', path, query });

test.each([
  '/api/v1/secrets',
  '/api/v1/namespaces/web/secrets/a',
  '/api/v1/namespaces/web/pods/../secrets',
  '/api/v1/namespaces/web/pods/%2e%2e%2fsecrets',
  '/api/v1/namespaces/web/pods/a/exec',
  '/api/v1/namespaces/web/services/a/log',
  '/api/v1/watch/pods',
  '/api/v1/nodes',
  '/api/v1/pods/a',
  '/apis/example.com/v1/namespaces/web/pods',
])('%s is not served', path => expect(() => parse(path)).toThrow('serves only'));

test('a list keeps its selector, and cannot become a watch', () => {
  const call = parse('/apis/apps/v1/deployments', { labelSelector: 'app=a', limit: '1' });
  expect(() => parse('/api/v1/pods', { watch: 'true' })).toThrow('watch');
  expect([call.pathIn('web'), call.query]).toEqual([
    '/apis/apps/v1/namespaces/web/deployments',
    { labelSelector: 'app=a' },
  ]);
});
