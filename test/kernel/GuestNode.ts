import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtinTypes, KubeClient } from '@atoll/kube';
import { ROOT } from '../lab';
import { API_HOST } from './buildNetwork';
import { Namespace, quote } from './Namespace';

const namespace = 'atoll-mesh';
const ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';
const DOCKERFILE = readFileSync(join(ROOT, 'packages/agent/Dockerfile'), 'utf8');
const ENTRYPOINT = JSON.parse(/^ENTRYPOINT (.*)$/m.exec(DOCKERFILE)[1]);

const writeFiles = (dir, files) => [
  `mkdir -p ${dir}`,
  ...Object.entries(files).map(([name, text]) => `printf %s ${quote(text)} >${dir}/${name}`),
];

/** A node in the guest, with this in its kubelet's place. */
export class GuestNode extends Namespace {
  constructor(guest, { name, address, gateway }, { cluster, router, brokerSecret }) {
    super(guest, name);
    Object.assign(this, { address, gateway, cluster, router, brokerSecret });
  }

  /** Runs a DaemonSet's container with the account, settings, volumes and capabilities in the chart. */
  async startAgent(component) {
    const admin = new KubeClient(this.cluster.connection);
    const { spec } = await admin
      .get(builtinTypes.daemonSet, { namespace, name: `atoll-${component}` })
      .finally(() => admin.close());
    const {
      containers,
      volumes,
      serviceAccountName,
      automountServiceAccountToken = true,
    } = spec.template.spec;
    const [{ command = ENTRYPOINT, args = [], env, volumeMounts, securityContext }] = containers;

    const fields = { 'spec.nodeName': this.name, 'status.hostIPs': this.address };
    const settings = [
      `KUBERNETES_SERVICE_HOST=${API_HOST}`,
      `KUBERNETES_SERVICE_PORT=${new URL(this.cluster.server).port}`,
      ...env.map(each => `${each.name}=${each.value ?? fields[each.valueFrom.fieldRef.fieldPath]}`),
    ];
    const capabilities = securityContext.capabilities.add.map(name => `+${name.toLowerCase()}`);
    const limits = ['setpriv', '--no-new-privs', `--bounding-set=-all,${capabilities.join()}`];
    const script = [
      'mount -t tmpfs tmpfs /run',
      ...volumeMounts.flatMap(({ name, mountPath }) =>
        this.#mount(
          volumes.find(each => each.name === name),
          mountPath,
        ),
      ),
      ...(automountServiceAccountToken
        ? writeFiles(ACCOUNT, await this.#signIn(serviceAccountName))
        : []),
      `exec ${['env', ...settings, ...limits, ...command, ...args].map(quote).join(' ')}`,
    ];
    await this.start(component, script.join('\n'));
  }

  /** Its link goes first, so that nothing of it says goodbye. */
  async cutPower() {
    await this.guest.run(`
      ip -n ${this.router.name} link set ${this.name} nomaster
      for pid in $(ip netns pids ${this.name}); do kill -KILL $pid || true; done`);
  }

  /** One of its gateway's figures. No gateway here has more than one connection. */
  async metric(name) {
    const text = await this.run(`/busybox wget -q -O - http://${this.address}:4805/metrics`);
    return Number(new RegExp(`^${name}(?:{.*})? (.+)$`, 'm').exec(text)?.[1]);
  }

  #mount({ hostPath, secret }, path) {
    // The guest's devices are in sight as they are.
    if (hostPath?.type === 'CharDevice') return [];
    if (hostPath) {
      const source = `/disks/${this.name}${hostPath.path}`;
      const make = hostPath.type === 'FileOrCreate' ? 'install -D /dev/null' : 'mkdir -p';
      return [`${make} ${source}`, `${make} ${path}`, `mount --bind ${source} ${path}`];
    }
    const empty = [`mkdir -p ${path}`, `mount -t tmpfs tmpfs ${path}`];
    return secret ? [...empty, ...writeFiles(path, this.brokerSecret)] : empty;
  }

  async #signIn(account) {
    const token = await this.cluster.kubectl(['create', 'token', account, '-n', namespace]);
    return { token, 'ca.crt': this.cluster.connection.ca };
  }
}
