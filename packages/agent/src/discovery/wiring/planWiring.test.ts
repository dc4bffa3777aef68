import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { DnsConfig } from './DnsConfig';
import { planUnwiring, planWiring, Wiring, WiringEdit } from './planWiring';

const ADDRESS = '10.96.0.53';
const PLAIN = '.:53 {\n    kubernetes cluster.local\n}\n';
const K3S = `${PLAIN}import /etc/coredns/custom/*.server\n`;
const AKS = `${PLAIN}import custom/*.server\n`;
const CACHE = '.:53 {\n    bind 169.254.20.10 10.96.0.10\n    forward . /etc/resolv.conf\n}\n';
const CORP = { name: 'corp', zones: ['corp.test'], forwardPlugin: { upstreams: ['10.0.0.1'] } };

const corefile = (Corefile: string) => ({ data: { Corefile } });
const stubs = (stubDomains?: string) => ({ data: stubDomains ? { stubDomains } : {} });
const rke2 = (valuesContent?: string, rest = {}) => ({
  rke2Coredns: corefile(PLAIN),
  rke2Values: { spec: { valuesContent, ...rest } },
});
const openShift = (...servers: object[]) => ({
  openShift: { spec: servers.length ? { servers } : {} },
});

function patched(before: DnsConfig, edits: WiringEdit[]): DnsConfig {
  const config = structuredClone(before);
  for (const { place, patch } of edits) {
    for (const [part, fields] of Object.entries(patch)) {
      const merged = Object.entries({ ...config[place]?.[part], ...fields });
      const kept = Object.fromEntries(merged.filter(([, value]) => value !== null));
      config[place] = { ...config[place], [part]: kept };
    }
  }
  return config;
}
const wired = (before: DnsConfig, wiring: Wiring = 'auto', address = ADDRESS) =>
  patched(before, planWiring(wiring, before, address).edits);
const unwired = (before: DnsConfig) => patched(before, planUnwiring(before, ADDRESS));
const cache = { nodeLocalDns: corefile(CACHE), kubeDns: stubs() };

test.each<[string, DnsConfig, string[]]>([
  ['corefile', { coredns: corefile(PLAIN), kubeDns: stubs() }, ['coredns']],
  ['corefile', { coredns: corefile(PLAIN.replaceAll('\n', '\r\n')) }, ['coredns']],
  ['coredns-custom', { coredns: corefile(K3S), corednsCustom: { data: {} } }, ['corednsCustom']],
  [
    'coredns-custom',
    { coredns: corefile(AKS), corednsCustom: { data: { 'corp.server': 'corp:53 {}' } } },
    ['corednsCustom'],
  ],
  ['kube-dns', { kubeDns: stubs() }, ['kubeDns']],
  ['kube-dns', { kubeDns: stubs('{"corp":["10.0.0.1"]}') }, ['kubeDns']],
  ['kube-dns', cache, ['kubeDns']],
  ['corefile and kube-dns', { coredns: corefile(PLAIN), ...cache }, ['coredns', 'kubeDns']],
  ['rke2 and kube-dns', { ...rke2(), ...cache }, ['rke2Values', 'kubeDns']],
  [
    'rke2',
    rke2('# ours\nreplicaCount: 3 # busy\nmode: 0644\nlog: yes\nnone:\ntag: "1.10"\n'),
    ['rke2Values'],
  ],
  ['rke2', rke2('extraConfig:\n  import:\n    parameters: /opt/*.conf\n'), ['rke2Values']],
  ['openshift', openShift(), ['openShift']],
  ['openshift', openShift(CORP, { ...CORP, name: 'atoll-mesh' }), ['openShift']],
])(
  'finds %s in %j, edits once, follows a new address, and leaves all as it was',
  (wiring, before, places) => {
    const plan = planWiring('auto', before, ADDRESS);
    expect(plan).toMatchObject({
      wiring,
      edits: places.map(place => ({ place })),
      todo: undefined,
    });
    for (const edit of plan.edits) expect(JSON.stringify(edit)).toContain(ADDRESS);
    expect(planWiring('auto', wired(before), ADDRESS)).toEqual({ wiring, edits: [] });
    expect(wired(wired(before, 'auto', '10.96.0.99'))).toEqual(wired(before));
    expect(unwired(wired(before))).toEqual(before);
  },
);

test('a change of wiring takes the old entry out before it adds the new', () => {
  const before = wired({ coredns: corefile(K3S) });
  expect(planWiring('corefile', before, ADDRESS).edits).toMatchObject([
    { place: 'corednsCustom', patch: { data: { 'atoll.server': null } } },
    { place: 'coredns' },
  ]);
});

test.each<[Wiring, DnsConfig, string]>([
  ['manual', { coredns: corefile(PLAIN) }, 'add this server block'],
  ['manual', { ...cache, kubeDns: stubs(`{"clusterset.local":["${ADDRESS}"]}`) }, 'and NodeLocal'],
  ['auto', {}, 'add this server block'],
  ['corefile', {}, 'has no Corefile'],
  ['rke2', {}, "not have RKE2's"],
  ['openshift', {}, "not have OpenShift's"],
  ['auto', { coredns: corefile(`${PLAIN}ClusterSet.local:53 {\n}`) }, "is not Atoll's"],
  [
    'auto',
    { coredns: corefile(K3S), corednsCustom: { data: { 'a.server': 'clusterset.local {}' } } },
    "is not Atoll's",
  ],
  ['auto', { kubeDns: stubs('{corp: 1') }, 'not valid JSON'],
  ['auto', { kubeDns: stubs('{"clusterset.local.":["10.0.0.1"]}') }, "is not Atoll's"],
  ['auto', openShift({ ...CORP, zones: ['a.test', 'ClusterSet.local.'] }), "is not Atoll's"],
  ['auto', rke2('servers: [{ zones: [{ zone: clusterset.local }] }]'), "is not Atoll's"],
  ['auto', rke2('extraConfig: { "clusterset.local:53": { parameters: "{}" } }'), "is not Atoll's"],
  [
    'auto',
    rke2('', { values: { servers: [{ zones: [{ zone: 'clusterset.local' }] }] } }),
    "is not Atoll's",
  ],
  ['auto', { rke2Coredns: corefile(`${PLAIN}clusterset.local:53 {\n}`) }, "is not Atoll's"],
  ['auto', rke2('a: [1'), 'not a plain YAML map'],
  ['auto', rke2('a: *nowhere'), 'not a plain YAML map'],
  ['auto', rke2('- a'), 'not a plain YAML map'],
  ['auto', rke2('a: 1\n---\nb: 2'), 'not a plain YAML map'],
  ['auto', rke2('a: &a {}\nextraConfig: *a'), 'not a plain YAML map'],
  ['auto', rke2('a: &a { extraConfig: {} }\n<<: *a'), 'not a plain YAML map'],
])('%s with %j edits nothing, and says what to add', (wiring, config, cause) => {
  const { edits, todo } = planWiring(wiring, config, ADDRESS);
  expect(edits).toEqual([]);
  expect(todo).toContain(cause);
  expect(todo).toContain(`forward . ${ADDRESS}`);
});

describe('NodeLocal DNSCache', () => {
  test('gets a ConfigMap kube-dns where there is none', () => {
    for (const behind of [{}, { coredns: corefile(PLAIN) }]) {
      expect(wired({ ...behind, nodeLocalDns: corefile(CACHE) }).kubeDns).toEqual(
        stubs(`{"clusterset.local":["${ADDRESS}"]}`),
      );
    }
  });

  test.each([
    [`${CACHE}clusterset.local:53 {\n}\n`, "is not Atoll's"],
    ['.:53 {\n    bind 0.0.0.0\n}\n', 'binds no address'],
  ])('loses the stub domain when its Corefile becomes %j', (text, cause) => {
    const before = {
      ...wired({ coredns: corefile(PLAIN), ...cache }),
      nodeLocalDns: corefile(text),
    };
    expect(planWiring('auto', before, ADDRESS)).toEqual({
      wiring: 'corefile',
      edits: [{ place: 'kubeDns', patch: { data: { stubDomains: null } } }],
      todo: expect.stringContaining(cause),
    });
  });
});

describe('RKE2', () => {
  const valuesOf = (config: DnsConfig) =>
    parse(config.rke2Values.spec.valuesContent, { version: '1.1' });

  test.each([
    '{"global":{"cattle":{"clusterId":"c-1"}},"replicaCount":2,"a":null,"b":"2","c":true}',
    'extraConfig: {}\nscript: |\n    two\n      lines\n',
    'extraConfig:\nnodelocal: { extraClusterDomains: [clusterset.local] }',
    '---\n# nothing yet\n',
  ])('keeps the meaning of %j', text => {
    expect(valuesOf(wired(rke2(text)))).toEqual({
      ...parse(text, { version: '1.1' }),
      extraConfig: { 'clusterset.local:53': { parameters: expect.stringContaining(ADDRESS) } },
    });
  });

  test("the block that the chart made of Atoll's values is not taken for another's", () => {
    const config = wired(rke2());
    const { parameters } = valuesOf(config).extraConfig['clusterset.local:53'];
    const rke2Coredns = corefile(`clusterset.local:53 ${parameters}\n${PLAIN}`);
    expect(planWiring('auto', { ...config, rke2Coredns }, ADDRESS)).toEqual({
      wiring: 'rke2',
      edits: [],
    });
  });

  test("a new HelmChartConfig takes the chart's failure policy, and a user's keeps its own", () => {
    const cluster = {
      rke2Coredns: corefile(PLAIN),
      rke2Chart: { spec: { failurePolicy: 'retry' } },
    };
    expect(wired(cluster).rke2Values.spec.failurePolicy).toBe('retry');
    const theirs = { ...cluster, ...rke2('', { failurePolicy: 'abort' }) };
    expect(wired(theirs).rke2Values.spec.failurePolicy).toBe('abort');
  });

  test('the values stay while the chart is reinstalled', () => {
    const { rke2Values } = wired(rke2());
    expect(planWiring('auto', { rke2Values }, ADDRESS)).toEqual({ wiring: 'rke2', edits: [] });
  });
});
