import { mkdtemp, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { builtinTypes } from '@atoll/kube';
import { Discovery } from '../../../packages/agent/src/discovery/Discovery';
import { connectToBroker } from '../../../packages/agent/src/runtime/connectToBroker';
import { log } from '../../../packages/agent/src/runtime/log';
import { waitFor } from '../../lab';
import { clientOf } from './TestBroker';
import { Workloads } from './Workloads';

const namespace = 'atoll-mesh';

/** A member whose discovery agent runs in this process, with only the rights that the charts give. */
export class TestMember extends Workloads {
  /** Without `broker`, it signs in with the Secret that the hub delivered. */
  async connect(broker) {
    const local = await waitFor('the chart', () =>
      clientOf(this.cluster, namespace, 'atoll-discovery'),
    );
    const context = { local, namespace, log: log.child({}, { level: 'silent' }) };
    broker ??= connectToBroker(context, await this.#mountSecret());
    this.context = { ...context, cluster: this.cluster.name, broker };
    return this;
  }

  async brokerSecret() {
    const name = { namespace, name: 'atoll-broker' };
    const { data } = await waitFor('the token', () => this.admin.get(builtinTypes.secret, name));
    return Object.fromEntries(Object.entries(data).map(([key, text]) => [key, atob(text)]));
  }

  /** No cluster DNS runs here, so `zoneResolves` is a stand-in. */
  start({ wiring = 'auto', zoneResolves = async () => true } = {}) {
    this.agent = new Discovery(this.context, { wiring, zoneResolves });
    return this;
  }

  async stop() {
    await this.agent?.stop();
  }

  untilReady() {
    return waitFor('the agent', () => {
      if (this.agent.problem()) throw new Error(this.agent.problem());
      return true;
    });
  }

  async #mountSecret() {
    const dir = await mkdtemp(join(dirname(this.cluster.kubeconfigPath), 'secret-'));
    for (const [key, text] of Object.entries(await this.brokerSecret())) {
      await writeFile(join(dir, key), text);
    }
    return dir;
  }
}
