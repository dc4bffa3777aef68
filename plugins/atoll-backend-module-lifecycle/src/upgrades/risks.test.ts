import { expect, test } from 'vitest';
import { drainRisks, removedApiRisks, skewRisks } from './risks';

const called = (group, removedIn, resource, subresource = '') =>
  `apiserver_requested_deprecated_apis{group="${group}",removed_release="${removedIn}",resource="${resource}",subresource="${subresource}",version="v1beta1"} 1`;

test('only APIs that the version has lost count, each once', () => {
  const metrics = [
    called('', '', 'endpoints'),
    called('a.k8s.io', '1.34', 'gone'),
    called('a.k8s.io', '1.34', 'gone', 'status'),
    called('a.k8s.io', '1.35', 'later'),
  ].join('\n');
  expect(removedApiRisks(metrics, 'v1.34.3')).toEqual([
    'whatever still calls gone in a.k8s.io/v1beta1 breaks, since Kubernetes 1.34 removes that',
  ]);
});

test.each([
  [{ expectedPods: 2, currentHealthy: 2, desiredHealthy: 2 }, undefined, 1],
  [{ expectedPods: 2, currentHealthy: 2, disruptionsAllowed: 1 }, undefined, 0],
  [{ expectedPods: 0 }, undefined, 0],
  [{ expectedPods: 1, desiredHealthy: 1 }, undefined, 1],
  [{ expectedPods: 1, desiredHealthy: 1 }, 'AlwaysAllow', 0],
])('a budget with %j and the policy %s gives %i', (status, unhealthyPodEvictionPolicy, count) => {
  const budget = { metadata: { name: 'a' }, spec: { unhealthyPodEvictionPolicy }, status };
  expect(drainRisks([budget])).toHaveLength(count);
});

test('a kubelet may be three minor versions behind', () => {
  const nodes = ['v1.30.9', 'v1.31.0'].map(name => ({
    metadata: { name },
    status: { nodeInfo: { kubeletVersion: name } },
  }));
  expect(skewRisks(nodes, 'v1.34.3')).toEqual([expect.stringContaining('v1.30.9')]);
});
