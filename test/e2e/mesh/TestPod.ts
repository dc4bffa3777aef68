import { once } from 'node:events';
import { join } from 'node:path';
import { execa } from 'execa';
import { TOOLBOX_IMAGE, waitFor } from '../../lab';

export const PORTS = { whoAmI: 7000, echo: 7001, bulk: 7002 };
export const BULK_BYTES = 50_000_000;
/** What `during` reports of a stream that has survived. */
export const FLOWING = { udp: true, tcp: true };

// With blocks above a page, socat can block on a full pipe that only it would read. A starved echo
// server overflows its socket, which looks like loss on the way, so it gets a buffer and a CPU request.
const SERVERS = `trap exit TERM
socat TCP-LISTEN:${PORTS.whoAmI},fork,reuseaddr SYSTEM:'echo $SOCAT_PEERADDR' &
socat -t5 UDP-RECVFROM:${PORTS.whoAmI},fork SYSTEM:'read line; echo $SOCAT_PEERADDR' &
socat -b4096 TCP-LISTEN:${PORTS.echo},fork,reuseaddr PIPE &
socat -T60 UDP-LISTEN:${PORTS.echo},fork,reuseaddr,rcvbuf=4000000 PIPE &
socat TCP-LISTEN:${PORTS.bulk},fork,reuseaddr SYSTEM:'head -c ${BULK_BYTES} /dev/zero' &
iperf3 --server > /dev/null &
wait`;

/** A pod on one node, which both serves and calls. */
export class TestPod {
  static async start(
    cluster,
    node,
    { namespace = 'wires', hostNetwork = false, serves = !hostNetwork, name } = {},
  ) {
    const pod = new TestPod(
      cluster,
      node,
      namespace,
      name ?? (hostNetwork ? `${node}-host` : node),
    );
    const container = { name: 'main', image: TOOLBOX_IMAGE };
    const serving = {
      command: ['sh', '-c', SERVERS],
      resources: { requests: { cpu: '500m' } },
      readinessProbe: { tcpSocket: { port: PORTS.echo }, periodSeconds: 1 },
    };
    const manifest = {
      ...{ apiVersion: 'v1', kind: 'Pod' },
      metadata: { name: pod.name, labels: { app: hostNetwork ? 'host' : 'echo' } },
      spec: {
        nodeName: node,
        hostNetwork,
        containers: [{ ...container, ...(serves && serving) }],
      },
    };
    await waitFor('the pod', () =>
      cluster.kubectl([`-n${namespace}`, 'apply', '-f-'], { input: JSON.stringify(manifest) }),
    );
    return pod.untilReady();
  }

  constructor(cluster, node, namespace, name) {
    Object.assign(this, { cluster, node, namespace, name });
  }

  /** After a power cut, it may come back at another address. */
  async untilReady() {
    const kubectl = (...args) => this.cluster.kubectl([`-n${this.namespace}`, ...args]);
    await kubectl('wait', '--for=condition=Ready', `pod/${this.name}`, '--timeout=120s');
    this.ip = await waitFor('the address', () =>
      this.sh('ip -4 -brief address show eth0').then(line => /([\d.]+)\//.exec(line)[1]),
    );
    return this;
  }

  sh(script) {
    return this.cluster.kubectl([
      `-n${this.namespace}`,
      'exec',
      this.name,
      '--',
      'sh',
      '-ec',
      script,
    ]);
  }

  /** The address that a server sees it at, or nothing if no answer comes. */
  seenBy(host, protocol = 'TCP') {
    const server = `${protocol}:${host}:${PORTS.whoAmI}`;
    // Over TCP it sends nothing: socat drops the answer if it cannot pass input on to a finished `echo`.
    const call =
      protocol === 'TCP'
        ? `socat -T10 -u ${server},connect-timeout=2 -`
        : `echo | socat -t2 - ${server}`;
    return this.sh(`${call} 2>/dev/null | head -1`);
  }

  /** The path of its network namespace on the node. */
  network() {
    const find = `for each in /run/netns/*; do nsenter --net=$each ip -4 -brief address | grep -q ' ${this.ip}/' && echo $each; done; true`;
    return this.cluster.exec(this.node, ['sh', '-c', find]);
  }

  /** Runs a script in the pod's network. It runs beside the kubelet, and so needs no API server. */
  async spawn(script, ...parameters) {
    const [program, ...args] = this.cluster
      .node(this.node)
      .enter([
        'nsenter',
        `--net=${await this.network()}`,
        process.execPath,
        script,
        ...parameters.map(String),
      ]);
    return { child: execa(program, args, { reject: false }) };
  }

  /** Gives a function that ends it. */
  async #stream(host, drainMs) {
    const { child } = await this.spawn(
      join(import.meta.dirname, 'stream.mjs'),
      host,
      PORTS.echo,
      drainMs,
    );
    await once(child.stdout, 'data', { signal: AbortSignal.timeout(30_000) });
    return async () => {
      child.stdin.end();
      return JSON.parse((await child).stdout.split('\n').at(-1));
    };
  }

  /** What a stream to that host saw while `act` ran. With `isCut`, it is not expected to flow again. */
  async during(host, act, { isCut = false } = {}) {
    const end = await this.#stream(host, isCut ? 1_000 : 30_000);
    try {
      await act();
    } catch (error) {
      await end();
      throw error;
    }
    return end();
  }
}
