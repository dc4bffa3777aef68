import { expect, test } from 'vitest';
import { ExportRules, judgeExport, nextExpiryMs } from './judgeExport';
import { RecordPort } from './fields';
import { GrantSpec, ServiceSpec } from './records';

const now = Date.parse('2026-01-01T00:00:00Z');
const http: RecordPort = { name: 'http', protocol: 'TCP', port: 80, targetPort: 8080 };
const source = { cluster: 'west', ports: [http], selector: { app: 'api' } };
const grant: GrantSpec = { namespace: 'shop', service: 'api', sources: [source] };
const offer: ServiceSpec = {
  ...source,
  namespace: 'shop',
  service: 'api',
  type: 'ClusterSetIP',
  exportedAt: '2025-01-01T00:00:00Z',
};
const rules = (...grants: GrantSpec[]): ExportRules => ({
  policy: { exports: 'approval' },
  members: [{ cluster: 'west', podCidrs: [], serviceCidrs: [] }],
  grants,
  now,
});

test('a grant allows its export, for the consumers that it names', () => {
  const forEast = rules({ ...grant, consumers: ['east'] });
  expect(judgeExport(offer, forEast).allowed).toEqual(offer);
  expect(judgeExport(offer, forEast, 'east').allowed).toEqual(offer);
  expect(judgeExport(offer, forEast, 'north').reason).toBe('NotGranted');
});

test.each<[string, Partial<GrantSpec>, string]>([
  ['another service', { service: 'db' }, 'NotGranted'],
  ['another namespace', { namespace: 'bank' }, 'NotGranted'],
  ['another cluster', { sources: [{ ...source, cluster: 'east' }] }, 'NotGranted'],
  ['a time that has passed', { expiresAt: '2026-01-01T00:00:00Z' }, 'NotGranted'],
  ['another selector', { sources: [{ ...source, selector: { app: 'db' } }] }, 'ServiceChanged'],
  [
    'another target port',
    { sources: [{ ...source, ports: [{ ...http, targetPort: 22 }] }] },
    'ServiceChanged',
  ],
])('a grant for %s does not count', (_case, change, reason) => {
  expect(judgeExport(offer, rules({ ...grant, ...change })).reason).toBe(reason);
});

test('a port that was added after the approval is left out', () => {
  const wider = { ...offer, ports: [http, { ...http, name: 'admin', port: 9000 }] };
  expect(judgeExport(wider, rules(grant)).allowed?.ports).toEqual([http]);
});

test('an open set needs no grant, but still a member', () => {
  const open: ExportRules = { ...rules(), policy: { exports: 'open' } };
  expect(judgeExport(offer, open).allowed).toEqual(offer);
  expect(judgeExport({ ...offer, cluster: 'gone' }, open).reason).toBe('NotAMember');
});

test('the next expiry is the nearest one still to come', () => {
  const at = (expiresAt: string) => ({ ...grant, expiresAt });
  const past = at('2025-01-01T00:00:00Z');
  const soon = at('2026-01-01T00:00:05Z');
  expect(nextExpiryMs([grant, past, at('2027-01-01T00:00:00Z'), soon], now)).toBe(5_000);
  expect(nextExpiryMs([grant, past], now)).toBeUndefined();
});

test.each(['kube-system', 'kube-public', 'atoll-mesh', 'openshift', 'openshift-dns'])(
  'nothing in %s counts, even with a grant',
  namespace => {
    const granted = rules({ ...grant, namespace });
    expect(judgeExport({ ...offer, namespace }, granted).reason).toBe('SystemNamespace');
  },
);
