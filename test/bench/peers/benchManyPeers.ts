import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { addressAt, brokerTypes, parseRecords, PROBE_RANGE, toRecord } from '@atoll/broker';
import { hashOf, KubeClient } from '@atoll/kube';
import { execa } from 'execa';
import { waitFor } from '../../lab';
import { residentMemory } from '../residentMemory';
import { benchedMesh } from '../benchedMesh';

const MEMBERS = 100;
const SECONDS = 60;
const namespace = 'atoll-broker-lab';
/** In ticks of 10 ms, with the programs that each has started. */
const CPU = `for name in 'cjs gateway$' 'cjs route-agent$' 'tunnel-device.sh$' '^wireguard-go atoll-wg'; do
  sed 's/.*) //' /proc/$(pgrep -of "$name")/stat | awk '{ print $12 + $13 + $14 + $15 }'; done`;

async function makePeer(n, address) {
  const secret = (await execa('wg', ['genkey'])).stdout;
  const member = Math.floor(n / 2);
  return {
    secret,
    record: {
      ...{ cluster: `far-${member}`, node: `far-${member}-${n % 2}`, address, port: 52000 + n },
      probeAddress: addressAt(PROBE_RANGE, (member + 100) * 16 + (n % 2)),
      publicKey: (await execa('wg', ['pubkey'], { input: secret })).stdout,
      ...{ cables: ['wireguard'], term: n % 2 ? undefined : 1, knowsProjects: true },
      connectedTo: Array.from({ length: MEMBERS }, (_, other) => `far-${other}`),
    },
  };
}

/**
 * `west`'s active gateway beside 200 more peers. Each is a real `wireguard-go` on `edge`'s node, with a
 * stand-in for its agent. Their records go straight to the broker, with the hub stopped, which would delete them.
 */
export async function benchManyPeers(lab, portal) {
  await using cleanUp = new AsyncDisposableStack();
  const mesh = await benchedMesh(lab, portal);
  const [{ west }, edge] = [mesh, lab.cluster('edge')];
  const [host] = edge.nodes;
  const broker = new KubeClient(lab.cluster('global').connection);
  cleanUp.defer(() => broker.close());
  const active = await mesh.active(west);
  const { items } = await broker.list(brokerTypes.gateway, { namespace });
  const real = parseRecords(brokerTypes.gateway, items).find(each => each.node === active);

  await portal.stop();
  cleanUp.defer(() => portal.start());
  const peers = [];
  for (let n = 0; n < 2 * MEMBERS; n++) peers.push(await makePeer(n, host.address));
  const setUp = peers.map(
    ({ secret, record: { port, probeAddress } }, n) => `
    wireguard-go far${n} >/dev/null 2>&1
    echo ${secret} | wg set far${n} private-key /dev/stdin listen-port ${port} peer ${real.publicKey} allowed-ips ${real.probeAddress}
    ip -batch - <<END
      address add ${probeAddress}/32 dev far${n}
      link set far${n} mtu 1420 up
      route add ${real.probeAddress} dev far${n} table ${10_000 + n}
      rule add priority 50 from ${probeAddress} table ${10_000 + n}
END`,
  );
  const onHost = script => edge.exec(host.name, ['sh', '-ec', script]);
  cleanUp.defer(() =>
    onHost(peers.map((_, n) => `ip link delete far${n}; ip rule delete priority 50`).join('\n')),
  );
  await onHost(setUp.join(''));
  const settings = {
    peers: peers.map(({ record: { probeAddress, term = 0 } }) => ({ probeAddress, term })),
    gateway: { address: real.probeAddress, to: hashOf(active) },
  };
  const script = [join(import.meta.dirname, 'answerProbes.mjs'), JSON.stringify(settings)];
  const [program, ...args] = host.enter([process.execPath, ...script]);
  const agents = execa(program, args);
  cleanUp.defer(() => (agents.stdin.end(), agents));
  await once(agents.stdout, 'data');

  for (const [n, { record }] of peers.entries()) {
    const { cluster, node, probeAddress } = record;
    const ranges = {
      podCidrs: [`100.${64 + (n >> 3)}.${(n & 7) * 32}.0/19`],
      serviceCidrs: [`100.127.${n}.0/24`],
    };
    const member = { cluster, ...ranges, probeCidr: `${probeAddress}/28` };
    for (const object of [
      ...(n % 2 ? [] : [toRecord(brokerTypes.member, { namespace, name: cluster }, member)]),
      toRecord(brokerTypes.gateway, { namespace, name: `${cluster}.${node}` }, record),
    ]) {
      await broker.apply(object, 'bench');
      cleanUp.defer(() => broker.delete(object));
    }
  }
  const connected = async () =>
    (await mesh.metrics(west, active)).match(/^atoll_connection_up.* 1$/gm).length;
  await waitFor('all tunnels', async () => (await connected()) > MEMBERS, { timeoutMs: 180_000 });
  await delay(20_000);

  const ticks = async () => (await west.exec(active, ['sh', '-c', CPU])).split('\n').map(Number);
  const before = await ticks();
  await delay(SECONDS * 1000);
  const shares = (await ticks()).map((each, index) =>
    ((each - before[index]) / SECONDS).toFixed(1),
  );
  return {
    [`Share of a core over ${SECONDS} s`]: `gateway ${shares[0]}%, route agent ${shares[1]}%, tunnel device ${shares[2]}%, wireguard-go ${shares[3]}%`,
    'Members connected afterwards': `${await connected()}`,
    ...(await residentMemory([west])),
  };
}
