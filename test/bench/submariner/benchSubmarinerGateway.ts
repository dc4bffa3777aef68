import { join } from 'node:path';
import { execa } from 'execa';
import { TestPod } from '../../e2e/mesh/TestPod';
import { DEFAULT_CLUSTERS, Lab, waitFor } from '../../lab';
import { peerFile } from '../../lab/podNetworks/peerNetworks';
import { NAMESPACE, openBroker } from './openBroker';

const RUNS = 6;
const KINDS = ['Cluster', 'Endpoint', 'Gateway', 'RouteAgent', 'GatewayRoute', 'NonGatewayRoute'];

/** A stand-in for the operator's, with no schema. */
function crdOf(kind) {
  const plural = `${kind.toLowerCase()}s`;
  const openAPIV3Schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  return JSON.stringify({
    ...{ apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' },
    metadata: { name: `${plural}.submariner.io` },
    spec: {
      ...{ group: 'submariner.io', scope: 'Namespaced', names: { kind, plural } },
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  });
}

/** The power cuts of `failover`, with Submariner's gateways and route agents as processes on the nodes. */
export async function benchSubmarinerGateway(dir) {
  await using cleanUp = new AsyncDisposableStack();
  const lab = await Lab.open({ dir: join(dir, 'submariner') });
  cleanUp.defer(() => lab.close());
  const [broker, east, west] = await Promise.all(
    DEFAULT_CLUSTERS.slice(0, 3).map(spec => lab.addCluster(spec)),
  );
  const members = [east, west];
  const settingsOf = await openBroker(broker, members, KINDS.map(crdOf).join('\n'));

  const pods = new Map();
  /** They end with their node. */
  async function startOn(cluster, node) {
    // They look for the CNI's device, which comes with a node's first pod.
    pods.set(node.name, await TestPod.start(cluster, node.name, { namespace: NAMESPACE }));
    // Its answers come back by another device than its calls leave by.
    await cluster.exec(node.name, ['sysctl', 'net.ipv4.conf.all.rp_filter=2']);
    const env = {
      ...settingsOf(cluster),
      ...{ NODE_NAME: node.name, POD_NAME: node.name, AIR_GAPPED_DEPLOYMENT: 'true' },
      SUBMARINER_CABLEDRIVER: 'vxlan',
      SUBMARINER_CLUSTERCIDR: cluster.podCidr,
      SUBMARINER_SERVICECIDR: cluster.serviceCidr,
      SUBMARINER_PUBLICIP: `ipv4:${node.address}`,
    };
    for (const file of [
      'submariner-route-agent',
      ...(node.gateway ? ['submariner-gateway'] : []),
    ]) {
      const script = 'exec "$0" -kubeconfig "$KUBECONFIG"';
      const [program, ...args] = node.enter(['sh', '-c', script, peerFile(file)]);
      const output = { file: join(dir, `${file}-${node.name}.log`), append: true };
      void execa(program, args, { env, reject: false, stdout: output, stderr: output });
    }
  }
  await Promise.all(members.flatMap(cluster => cluster.nodes.map(node => startOn(cluster, node))));

  async function rolesIn(cluster) {
    const lease = `get lease submariner-gateway-lock -n${NAMESPACE} -ojsonpath={..holderIdentity}`;
    const holder = await waitFor('the Lease', () => cluster.kubectl(lease.split(' ')));
    const gateways = cluster.nodes.filter(node => node.gateway);
    return Object.fromEntries(
      gateways.map(node => [holder.startsWith(node.name) ? 'active' : 'standby', node]),
    );
  }

  const worker = pods.get('east-worker-1');
  const cuts = [];
  for (let run = 0; run < RUNS; run++) {
    const cluster = members[run % 2];
    const { ip } = pods.get((await rolesIn(west)).standby.name);
    const untilAnswered = () => waitFor('the way', () => worker.seenBy(ip));
    await untilAnswered();
    const { active } = await rolesIn(cluster);
    cuts.push(await worker.during(ip, () => cluster.stopNode(active.name).then(untilAnswered)));
    await cluster.startNode(active.name);
    await startOn(cluster, active);
  }
  return {
    'Power cut of the active gateway, gap': cuts.map(each => each.gapMs),
    'TCP connections that outlived it': `${cuts.filter(each => each.tcp).length} of ${RUNS}`,
  };
}
