import { expect, test } from 'vitest';
import { parseAttachments } from './parseAttachments';
import { planPodSets } from './planCallSets';

const pod = { name: 'eth0', mac: '0A:58:00:00:00:01', sandbox: '/run/netns/a' };
const note = (interfaces, ifName = 'eth0') =>
  JSON.stringify({
    ...{ kind: 'cniCacheV1', ifName, cniArgs: [['K8S_POD_NAMESPACE', 'web']] },
    result: { interfaces, ips: [{ address: '10.1.0.5/24' }, { address: 'fd00::5/64' }] },
  });
const place = { namespace: 'web', address: '10.1.0.5' };
const hardware = '0a:58:00:00:00:01';

test.each([
  [
    'a bridge',
    [{ name: 'cni0' }, { name: 'veth1' }, pod],
    { device: 'cni0', onBridge: { port: 'veth1', hardware } },
  ],
  ['a bridge, with no hardware address', [{ name: 'cni0' }, { name: 'veth1' }], {}],
  ['a link whose outer end is not named', [pod], {}],
  ['a link whose inner end has no sandbox', [{ name: 'eth0' }], {}],
  ['a link of its own', [{ name: 'veth1' }, pod, { name: 'bwp1' }], { device: 'veth1' }],
  ['a link whose inner end is not named', [{ name: 'cali1' }], { device: 'cali1' }],
  ['a name that nft would read as more', [{ name: 'a" }' }], {}],
])('a pod on %s', (_, interfaces, expected) => {
  expect(parseAttachments(note(interfaces))).toEqual([{ ...place, ...expected }]);
});

test('the loopback device and other files give nothing', () => {
  expect([note([pod], 'lo'), '{}'].flatMap(parseAttachments)).toEqual([]);
});

test('a dead pod that the runtime still lists gives no right to the next at its address', () => {
  const attachments = [
    { ...place, device: 'old' },
    { ...place, namespace: 'other', device: 'new' },
  ];
  const { routed } = planPodSets(attachments, new Map([['web', 'shop']]), String);
  expect(Object.values(routed).flatMap(each => [...each])).toEqual([]);
});
