import { expect, test } from 'vitest';
import * as fields from './namedFields';

const annotations = {
  'k3s.io/node-args': '["--token","SECRET"]',
  'kubectl.kubernetes.io/last-applied-configuration': 'SECRET',
};
const metadata = { name: 'a', annotations };
const podSpec = {
  containers: [
    {
      ...{ name: 'sidecar', command: ['SECRET'], args: ['SECRET'] },
      env: [
        { name: 'HTTPS_PROXY', value: 'SECRET' },
        { name: 'ATOLL_CLUSTER', value: 'KEPT' },
      ],
      readinessProbe: { httpGet: { httpHeaders: [{ name: 'authorization', value: 'SECRET' }] } },
    },
  ],
  initContainers: [{ name: 'init', env: [{ name: 'KEY', value: 'SECRET' }] }],
  volumes: [{ name: 'a', flexVolume: { options: { password: 'SECRET' } } }],
};

test.each([
  ['nodeFields', { metadata: { annotations: { ...annotations, 'atoll.dev/cni': 'KEPT' } } }],
  ['podFields', { spec: podSpec }],
  ['workloadFields', { spec: { template: { metadata, spec: podSpec } } }],
  ['eventFields', { message: 'KEPT' }],
  ['recordFields', { spec: { service: 'KEPT', annotations } }],
  [
    'kubeProxyFields',
    { data: { 'config.conf': 'mode: KEPT\nother: SECRET', 'kubeconfig.conf': 'SECRET' } },
  ],
  [
    'dnsFields',
    { data: { 'a.server': 'KEPT {\ntsig SECRET\n}', 'b.override': 'etcd SECRET', key: 'SECRET' } },
  ],
  [
    'clusterFields',
    {
      spec: {
        signIn: { exec: { args: ['SECRET'] } },
        provision: { class: 'KEPT', variables: { password: 'SECRET' } },
      },
    },
  ],
  ['installFields', { spec: { values: { cable: 'KEPT' }, secretValues: { a: 'SECRET' } } }],
])('%s takes what is named, and nothing else', (name, object) => {
  const taken = JSON.stringify(fields[name]({ metadata, ...object }));
  expect(taken).toContain('KEPT');
  expect(taken).not.toContain('SECRET');
});
