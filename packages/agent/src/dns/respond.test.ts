import { builtinTypes, EndpointSlice, multiClusterTypes, ServiceImport } from '@atoll/kube';
import * as dns from 'dns-packet';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SLICE_LABELS } from '../discovery/labels';
import { Directory } from './recordsAt';
import { respond, Transport } from './respond';

const SHOP = 'shop.svc.clusterset.local';
const ports = [{ name: 'http', protocol: 'TCP', port: 80 }];
const many = (count: number) =>
  Array.from({ length: count }, (_, index) => ({
    addresses: [`10.2.${index >> 8}.${index & 255}`],
  }));
const headless: Record<string, EndpointSlice['endpoints']> = {
  db: [
    { addresses: ['10.2.0.1'], hostname: 'db-0' },
    { addresses: ['10.2.0.2'] },
    { addresses: ['10.2.0.3'], conditions: { ready: false } },
  ],
  down: [{ addresses: ['10.2.0.3'], conditions: { ready: false } }],
  big: many(250),
  huge: many(3000),
};
const directory: Directory = {
  hasImportsIn: namespace => namespace === 'shop',
  importOf: ({ namespace, service }): ServiceImport | undefined => {
    if (namespace !== 'shop') return undefined;
    const base = { ...multiClusterTypes.serviceImport, metadata: { name: service } };
    if (service in headless) return { ...base, spec: { type: 'Headless', ports } };
    if (service !== 'api') return undefined;
    return { ...base, spec: { type: 'ClusterSetIP', ports, ips: ['10.101.0.7'] } };
  },
  slicesOf: ({ service }) => [
    {
      ...builtinTypes.endpointSlice,
      metadata: { name: service, labels: { [SLICE_LABELS.sourceCluster]: 'west' } },
      addressType: 'IPv4',
      ports,
      endpoints: headless[service] ?? [],
    },
  ],
};

const query = (name: string, type: dns.RecordType = 'A') =>
  dns.encode({ type: 'query', id: 7, questions: [{ name, type }] });

function read(reply: Buffer | undefined) {
  const packet = dns.decode(reply ?? Buffer.alloc(0)) as dns.DecodedPacket & { rcode: string };
  return { ...packet, data: packet.answers?.map(each => 'data' in each && each.data) };
}

const ask = (name: string, type?: dns.RecordType, transport: Transport = 'udp') =>
  read(respond(query(name, type), transport, directory));

test('a ClusterSet IP resolves, in any case, under the name as it was asked', () => {
  const name = 'API.Shop.svc.ClusterSet.local';
  expect(ask(name)).toMatchObject({
    id: 7,
    flag_aa: true,
    answers: [{ name, data: '10.101.0.7' }],
  });
});

test('a headless service gives its ready endpoints, together and by name', () => {
  expect(ask(`db.${SHOP}`).data).toEqual(['10.2.0.1', '10.2.0.2']);
  expect(ask(`db-0.west.db.${SHOP}`).data).toEqual(['10.2.0.1']);
  expect(ask(`10-2-0-2.west.db.${SHOP}`).data).toEqual(['10.2.0.2']);
});

test('SRV names the port and its targets, and TXT the version', () => {
  expect(ask(`_http._tcp.api.${SHOP}`, 'SRV').data).toMatchObject([
    { port: 80, target: `api.${SHOP}` },
  ]);
  expect(ask(`db.${SHOP}`, 'SRV').data).toMatchObject([
    { target: `db-0.west.db.${SHOP}` },
    { target: `10-2-0-2.west.db.${SHOP}` },
  ]);
  expect(String(ask('dns-version.clusterset.local', 'TXT').data)).toBe('1.0.0');
});

test.each<[string, dns.RecordType, string]>([
  [`api.${SHOP}`, 'AAAA', 'NOERROR'],
  [SHOP, 'A', 'NOERROR'],
  [`missing.${SHOP}`, 'A', 'NXDOMAIN'],
  [`down.${SHOP}`, 'A', 'NXDOMAIN'],
  [`west.api.${SHOP}`, 'A', 'NXDOMAIN'],
  [`_http._udp.api.${SHOP}`, 'SRV', 'NXDOMAIN'],
  ['bank.svc.clusterset.local', 'A', 'NXDOMAIN'],
])('%s %s is %s with an SOA', (name, type, rcode) => {
  expect(ask(name, type)).toMatchObject({ rcode, answers: [], authorities: [{ type: 'SOA' }] });
});

test.each(['example.test', 'notclusterset.local', '.'])('%s is refused', name => {
  expect(ask(name).rcode).toBe('REFUSED');
});

test('before the imports are known, a name is not denied', () => {
  expect(read(respond(query(`api.${SHOP}`), 'udp', undefined)).rcode).toBe('SERVFAIL');
});

test('a large answer is truncated over UDP and whole over TCP', () => {
  expect(ask(`big.${SHOP}`).flag_tc).toBe(true);
  expect(ask(`big.${SHOP}`, 'A', 'tcp').answers).toHaveLength(250);
});

test('an answer too large even for TCP is cut to fit', () => {
  const reply = respond(query(`huge.${SHOP}`), 'tcp', directory);
  expect(reply?.length).toBeLessThanOrEqual(65535);
  expect(read(reply).answers?.length).toBeGreaterThan(1000);
});

test('a response gets no reply', () => {
  expect(respond(dns.encode({ type: 'response' }), 'udp', directory)).toBeUndefined();
});

test('a damaged query gets a reply with its id, or none', () => {
  const valid = query(`api.${SHOP}`);
  const damage = fc.array(fc.tuple(fc.nat(valid.length - 1), fc.nat(255)), { maxLength: 6 });
  fc.assert(
    fc.property(damage, fc.nat(8), (changes, cut) => {
      const message = Buffer.from(valid);
      for (const [at, byte] of changes) message[at] = byte;
      const reply = respond(message.subarray(0, valid.length - cut), 'udp', directory);
      if (reply) expect(reply.subarray(0, 2)).toEqual(message.subarray(0, 2));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

function askWithEdns(name: string, ...options: Partial<dns.OptAnswer>[]) {
  const additionals = options.map(each => ({ type: 'OPT', name: '.', ...each }) as dns.OptAnswer);
  const questions = [{ name, type: 'A' as const }];
  return read(respond(dns.encode({ type: 'query', questions, additionals }), 'udp', directory));
}

test('EDNS raises the size of a datagram, up to what no path fragments', () => {
  headless.middling = many(20);
  expect(ask(`middling.${SHOP}`).flag_tc).toBe(true);
  expect(askWithEdns(`middling.${SHOP}`, { udpPayloadSize: 1232 })).toMatchObject({
    flag_tc: false,
    data: { length: 20 },
    additionals: [{ type: 'OPT', udpPayloadSize: 1232 }],
  });
  expect(askWithEdns(`big.${SHOP}`, { udpPayloadSize: 65535 }).flag_tc).toBe(true);
});

test('an unknown EDNS version gets BADVERS, and two OPT records a format error', () => {
  expect(askWithEdns(`api.${SHOP}`, { ednsVersion: 1 })).toMatchObject({
    answers: [],
    additionals: [{ extendedRcode: 1, ednsVersion: 0 }],
  });
  expect(askWithEdns(`api.${SHOP}`, {}, {}).rcode).toBe('FORMERR');
});
