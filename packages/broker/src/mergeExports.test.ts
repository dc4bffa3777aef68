import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { RecordPort } from './fields';
import { mergeExports } from './mergeExports';
import { isSamePort } from './mergePorts';
import { ServiceSpec } from './records';

const settings = { seed: 1, numRuns: 300 };
const http: RecordPort = { name: 'http', protocol: 'TCP', port: 80 };
const offer = (cluster: string, second: number, rest: Partial<ServiceSpec> = {}): ServiceSpec => ({
  cluster,
  namespace: 'shop',
  service: 'api',
  type: 'ClusterSetIP',
  ports: [http],
  selector: {},
  exportedAt: `2026-01-01T00:00:0${second}Z`,
  ...rest,
});

const numberOf = (port: RecordPort) => `${port.protocol}/${port.port}`;
const isLegal = (ports: RecordPort[]) =>
  new Set(ports.map(port => port.name)).size === ports.length &&
  new Set(ports.map(numberOf)).size === ports.length &&
  (ports.length < 2 || ports.every(port => port.name));

const port = fc.record({
  name: fc.constantFrom(undefined, 'a', 'b', 'c'),
  protocol: fc.constantFrom('TCP', 'UDP'),
  port: fc.integer({ min: 80, max: 82 }),
});
const offers = fc
  .array(fc.tuple(fc.nat(2), fc.array(port, { minLength: 1, maxLength: 3 }).filter(isLegal)), {
    minLength: 1,
    maxLength: 4,
  })
  .map(all => all.map(([second, ports], index) => offer(`c${index}`, second, { ports })));

test('every importer gets the same result, in whatever order it sees the exports', () => {
  const twoOrders = offers.chain(all =>
    fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })),
  );
  fc.assert(
    fc.property(twoOrders, ([all, shuffled]) => {
      expect(mergeExports(shuffled)).toEqual(mergeExports(all));
    }),
    settings,
  );
});

test('the ports are legal in one Service, and include all of the oldest export', () => {
  fc.assert(
    fc.property(offers, all => {
      const { ports = [], clusters = [] } = mergeExports(all) ?? {};
      expect(isLegal(ports)).toBe(true);
      const oldest = all.find(each => each.cluster === clusters[0]);
      expect(oldest?.ports.every(own => ports.some(won => isSamePort(own, won)))).toBe(true);
    }),
    settings,
  );
});

test('the oldest export wins, and the cluster name breaks a tie', () => {
  const headless = offer('west', 1, { type: 'Headless' });
  expect(mergeExports([offer('east', 2), headless])).toMatchObject({
    type: 'Headless',
    conflicts: [
      {
        reason: 'TypeConflict',
        message:
          "west differs from east in the type. The oldest export is west's, so importers get Headless.",
      },
    ],
  });
  expect(mergeExports([headless, offer('east', 1)])?.type).toBe('ClusterSetIP');
});

test('differing ports are joined and reported', () => {
  const metrics: RecordPort = { name: 'metrics', protocol: 'TCP', port: 9090 };
  const later = offer('west', 2, { ports: [{ ...http, port: 81 }, metrics] });
  expect(mergeExports([offer('east', 1), later])).toMatchObject({
    ports: [http, metrics],
    conflicts: [
      {
        reason: 'PortConflict',
        message:
          'Port 81/TCP (http) of west is left out, since it clashes with the older 80/TCP (http) of east. Port 80/TCP (http) reaches only east. Port 9090/TCP (metrics) reaches only west.',
      },
    ],
  });
  expect(mergeExports([offer('east', 1), offer('west', 2)])?.conflicts).toEqual([]);
});

test.each<[string, Partial<ServiceSpec>]>([
  ['SessionAffinityConflict', { sessionAffinity: 'ClientIP' }],
  ['SessionAffinityConfigConflict', { sessionAffinitySeconds: 10 }],
  ['LabelsConflict', { labels: { tier: 'gold' } }],
  ['AnnotationsConflict', { annotations: { note: 'hi' } }],
  ['InternalTrafficPolicyConflict', { internalTrafficPolicy: 'Local' }],
  ['TrafficDistributionConflict', { trafficDistribution: 'PreferClose' }],
])('%s: the oldest export decides', (reason, own) => {
  expect(mergeExports([offer('west', 2), offer('east', 1, own)])).toMatchObject({
    ...own,
    conflicts: [{ reason }],
  });
  expect(mergeExports([offer('west', 1), offer('east', 2, own)])).not.toMatchObject(own);
  expect(mergeExports([offer('west', 2, own), offer('east', 1, own)])?.conflicts).toEqual([]);
});

test('IP families and application protocols that differ are conflicts too', () => {
  const other = offer('west', 1, {
    ipFamilies: ['IPv6'],
    ports: [{ ...http, appProtocol: 'h2c' }],
  });
  expect(mergeExports([offer('east', 2), other])).toMatchObject({
    hasIpv4: true,
    conflicts: [{ reason: 'PortConflict' }, { reason: 'IPFamilyConflict' }],
  });
  expect(mergeExports([other])?.hasIpv4).toBe(false);
});
