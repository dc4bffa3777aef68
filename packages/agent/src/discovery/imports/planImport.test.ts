import { EndpointsSpec, ExportRules, RecordPort, ServiceSpec } from '@atoll/broker';
import { expect, test } from 'vitest';
import { planImport } from './planImport';

const name = { namespace: 'shop', service: 'api' };
const http: RecordPort = { name: 'http', protocol: 'TCP', port: 80, targetPort: 8080 };
const backend: RecordPort = { name: 'http', protocol: 'TCP', port: 8080 };
const offer: ServiceSpec = {
  ...name,
  cluster: 'west',
  type: 'ClusterSetIP',
  ports: [http],
  selector: {},
  exportedAt: '2026-01-01T00:00:00Z',
};
const inWest = { address: '10.2.0.5', ready: true };
const endpoints: EndpointsSpec = {
  ...name,
  cluster: 'west',
  ports: [backend],
  endpoints: [inWest],
};
const rules: ExportRules = {
  policy: { exports: 'approval' },
  members: [
    { cluster: 'east', podCidrs: ['10.1.0.0/16'], serviceCidrs: [] },
    { cluster: 'west', podCidrs: ['10.2.0.0/16'], serviceCidrs: [] },
  ],
  grants: [{ ...name, sources: [offer], consumers: ['east'] }],
  now: 0,
};
const inputs = { cluster: 'east', services: [offer], rules };
const imported = (change: Partial<EndpointsSpec>, rest: Partial<typeof inputs> = {}) =>
  planImport({
    ...inputs,
    ...rest,
    endpoints: new Map([['record', { ...endpoints, ...change }]]),
  })?.endpoints.get('record');

test('only a granted consumer imports', () => {
  expect(imported({})).toEqual(endpoints);
  expect(planImport({ ...inputs, cluster: 'west', endpoints: new Map() })).toBeUndefined();
});

test("an address outside the exporter's pod ranges is dropped", () => {
  const stray = { address: '10.1.0.5', ready: true };
  expect(imported({ endpoints: [stray, inWest] })?.endpoints).toEqual([inWest]);
});

test("so is a node's, where pods share the nodes' subnet", () => {
  const members = rules.members.map(each => ({ ...each, hosts: ['10.2.0.200'] }));
  const node = { address: '10.2.0.200', ready: true };
  expect(
    imported({ endpoints: [node, inWest] }, { rules: { ...rules, members } })?.endpoints,
  ).toEqual([inWest]);
});

test('endpoints from a cluster that does not export the service are dropped', () => {
  expect(imported({ cluster: 'east' })).toBeUndefined();
});

test('an endpoint port other than the granted target is dropped', () => {
  expect(imported({ ports: [{ ...backend, port: 22 }] })?.ports).toEqual([]);
});

test('a port that lost the merge does not reach its cluster', () => {
  const older: ServiceSpec = {
    ...offer,
    cluster: 'east',
    ports: [{ ...http, port: 81 }],
    exportedAt: '2025-01-01T00:00:00Z',
  };
  const open: ExportRules = { ...rules, policy: { exports: 'open' } };
  expect(imported({}, { services: [offer, older], rules: open })?.ports).toEqual([]);
});
