import { expect, test } from 'vitest';
import { explainOutage, OutageFacts } from './explainOutage';

const slice = (namespace: string, service: string, ready: boolean, labels = {}) => ({
  metadata: { namespace, labels: { 'kubernetes.io/service-name': service, ...labels } },
  endpoints: [{ conditions: { ready } }],
});
const own = (ready: boolean) => slice('atoll-mesh', 'atoll-dns', ready);
const coreDns = (ready: boolean) => slice('kube-system', 'any', ready, { 'k8s-app': 'kube-dns' });
const eks = { coredns: { metadata: { labels: { 'eks.amazonaws.com/component': 'coredns' } } } };

test.each<[string, Partial<OutageFacts>]>([
  ['No atoll-dns pod is ready', { answersDirectly: false, slices: [own(false), coreDns(true)] }],
  [
    'No atoll-dns pod is ready',
    { answersDirectly: false, slices: [slice('shop', 'atoll-dns', true)] },
  ],
  ['does not answer at 10.96.0.53', { answersDirectly: false }],
  ['no ready pod in kube-system', { slices: [own(true), coreDns(false)], unwired: 'Paused' }],
  ['no ready pod in openshift-dns', { slices: [slice('openshift-dns', 'dns-default', false)] }],
  ['Paused', { unwired: 'Paused' }],
  ['Unmanaged', { config: { openShift: { spec: { managementState: 'Unmanaged' } } } }],
  ['has stopped answering', { hasResolved: true }],
  ['two minutes', { slices: [own(true)] }],
  ['two minutes', { slices: [coreDns(false), coreDns(true)] }],
  ["the add-on's configuration values", { config: eks }],
])('says "%s"', (cause, facts) => {
  const usual = {
    namespace: 'atoll-mesh',
    address: '10.96.0.53',
    slices: [own(true), coreDns(true)],
    answersDirectly: true,
    hasResolved: false,
  };
  expect(explainOutage({ ...usual, ...facts })).toContain(cause);
});
