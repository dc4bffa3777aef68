import { builtinTypes } from '@atoll/kube';
import { expect, test } from 'vitest';
import { DnsConfig, planWiring, Wiring } from './planWiring';

const ADDRESS = '10.96.0.53';
const PLAIN = '.:53 {\n    kubernetes cluster.local\n}\n';
const K3S = `${PLAIN}import /etc/coredns/custom/*.server\n`;
const AKS = `${PLAIN}import custom/*.server\n`;

type Data = Record<string, Record<string, string>>;

const configOf = (data: Data): DnsConfig =>
  Object.fromEntries(
    Object.entries(data).map(([name, entries]) => [
      name,
      { ...builtinTypes.configMap, metadata: { name }, data: entries },
    ]),
  );

function after(wiring: Wiring, before: Data, isLeaving = false): Data {
  const data = structuredClone(before);
  const { edits } = planWiring(wiring, configOf(before), ADDRESS, { isLeaving });
  for (const { name, key, value } of edits) {
    const { [key]: _old, ...rest } = data[name] ?? {};
    data[name] = value === null ? rest : { ...rest, [key]: value };
  }
  return data;
}

test.each<[string, Data, string]>([
  ['corefile', { coredns: { Corefile: PLAIN }, 'kube-dns': {} }, 'coredns'],
  ['corefile', { coredns: { Corefile: PLAIN.replaceAll('\n', '\r\n') } }, 'coredns'],
  ['coredns-custom', { coredns: { Corefile: K3S }, 'coredns-custom': {} }, 'coredns-custom'],
  [
    'coredns-custom',
    { coredns: { Corefile: AKS }, 'coredns-custom': { 'corp.server': 'corp:53 {}' } },
    'coredns-custom',
  ],
  ['kube-dns', { 'kube-dns': {} }, 'kube-dns'],
  ['kube-dns', { 'kube-dns': { stubDomains: '{"corp":["10.0.0.1"]}' } }, 'kube-dns'],
])('finds %s, edits one place once, and leaves all as it was', (wiring, before, place) => {
  const plan = planWiring('auto', configOf(before), ADDRESS);
  expect(plan).toMatchObject({ wiring, edits: [{ name: place }] });
  expect(plan.edits[0]?.value).toContain(ADDRESS);
  const wired = after('auto', before);
  expect(planWiring('auto', configOf(wired), ADDRESS).edits).toEqual([]);
  expect(after('auto', wired, true)).toEqual(before);
});

test('a change of wiring takes the old entry out before it adds the new', () => {
  const wired = after('coredns-custom', { coredns: { Corefile: K3S } });
  expect(planWiring('corefile', configOf(wired), ADDRESS).edits).toMatchObject([
    { name: 'coredns-custom', value: null },
    { name: 'coredns' },
  ]);
});

test.each<[Wiring, Data, string]>([
  ['manual', { coredns: { Corefile: PLAIN } }, 'add this server block'],
  ['manual', { 'kube-dns': { stubDomains: `{"clusterset.local":["${ADDRESS}"]}` } }, 'Make'],
  ['auto', {}, 'add this server block'],
  ['corefile', {}, 'has no Corefile'],
  ['auto', { coredns: { Corefile: `${PLAIN}ClusterSet.local:53 {\n}` } }, "is not Atoll's"],
  [
    'auto',
    { coredns: { Corefile: K3S }, 'coredns-custom': { 'a.server': 'clusterset.local {}' } },
    "is not Atoll's",
  ],
  ['auto', { 'kube-dns': { stubDomains: '{corp: 1' } }, 'not valid JSON'],
])('%s with %j edits nothing, and says what to add', (wiring, data, cause) => {
  const { edits, advice } = planWiring(wiring, configOf(data), ADDRESS);
  expect(edits).toEqual([]);
  expect(advice).toContain(cause);
  expect(advice).toContain(`forward . ${ADDRESS}`);
});
