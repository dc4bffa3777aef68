import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  API_VERSION,
  clusterKind,
  clusterSetKind,
  extensionRolloutKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { KubeClient } from '@atoll/kube';
import { TestPod } from '../../e2e/mesh/TestPod';
import { DEFAULT_CLUSTERS, Lab, startPostgres, untilReady, waitFor, webServer } from '../../lab';
import { AgentProcess } from '../agent/AgentProcess';
import { DatabaseRelay } from '../database/DatabaseRelay';
import { clusterSet, exportRequest, extensionRollout, namespace, project } from '../hub/documents';
import { packageVault } from '../hub/packageVault';
import { TestMember } from '../mesh/TestMember';
import { Workloads } from '../mesh/Workloads';
import { Relay } from './Relay';
import { holderOf, Replica, untilShared } from './Replica';

export const BUDGET = 30;
export const SERVICES = ['a', 'b', 'c'];
export const MEMBERS = ['east', 'west'];

export const withPods = (name, pods) =>
  namespace('shop', name, [{ name: 'east', quota: { pods } }]);
export const calmWith = members =>
  project('calm', { members, clusters: MEMBERS.map(name => ({ name })) });

/**
 * What the faults strike: three portals on PostgreSQL, and three clusters, all behind relays. `east`
 * exports Services to `west`, which no fault strikes, and both have a chart with a volume claim.
 * With `hasPods`, they run pods and an exports-only mesh. Else each has only a discovery agent.
 */
export class Estate {
  relays = {};
  replicas = [];
  agents = {};
  /** By cluster, as its administrator. */
  clients = {};
  #victims = 0;

  constructor({ hasPods }) {
    this.hasPods = hasPods;
  }

  async open() {
    this.dir = await mkdtemp(join(tmpdir(), 'atoll-faults-'));
    this.lab = await Lab.open({ dir: this.dir, mode: this.hasPods ? 'full' : 'api-only' });
    this.charts = await packageVault();
    const start = async spec => {
      const nodes = spec.nodes.filter(
        (node, index) => node.gateway && (spec.name === 'east' || !index),
      );
      const cluster = await this.lab.addCluster({ ...spec, nodes });
      this.clients[spec.name] = new KubeClient(cluster.connection);
      this.relays[spec.name] = await Relay.before(cluster);
    };
    await Promise.all(DEFAULT_CLUSTERS.slice(0, 3).map(start));
    await this.#startReplicas();
    await this.#fill();
    await (this.hasPods ? this.#startCaller() : this.#startAgents());
    // Nobody approves this one.
    const east = new Workloads(this.lab.cluster('east'), 'web');
    await east.offer('rogue').finally(() => east.admin.close());
  }

  startAgent(name) {
    const { settings } = this.agents[name];
    this.agents[name] = { settings, process: new AgentProcess(this.bundle, settings) };
  }

  async restartPostgres() {
    await this.postgres?.stop();
    this.postgres = await startPostgres(join(this.dir, 'postgres'), this.postgres?.port);
  }

  /** In turn, the replica that plans the door's project, or works on the broker or on a member. */
  async nextVictim() {
    await untilShared(this.replicas);
    const name = ['calm', 'global', 'east'][this.#victims++ % 3];
    return waitFor(`the holder of ${name}`, () => holderOf(name, this.replicas, this.postgres));
  }

  async read(cluster, line) {
    return JSON.parse(
      await this.lab.cluster(cluster).kubectl(['get', ...line.split(' '), '-ojson']),
    );
  }

  async close() {
    await Promise.all(Object.values(this.agents).map(each => each.process?.stop()));
    await Promise.all(this.replicas.map(each => each.kill()));
    for (const each of [...Object.values(this.clients)]) each.close();
    await Promise.all(
      [this.database, this.postgres, ...Object.values(this.relays)].map(each => each?.stop()),
    );
    await Promise.all([this.lab?.close(), this.charts?.remove()]);
    if (this.dir) await rm(this.dir, { recursive: true, force: true });
  }

  async #startReplicas() {
    await this.restartPostgres();
    this.database = await DatabaseRelay.before(this.postgres);
    const atoll = {
      ...this.charts.atoll,
      ...(this.hasPods && {
        agentImage: this.lab.agentImage,
        mesh: { brokerUrl: this.lab.cluster('global').server },
      }),
    };
    while (this.replicas.length < 3)
      this.replicas.push(await Replica.on(this.database.postgres, this.dir, { atoll }));
    // All at once on the empty database, as the chart starts them.
    await Promise.all(this.replicas.map(each => each.start()));
  }

  async #fill() {
    const { admin } = this.replicas[1];
    for (const [name, { connection }] of Object.entries(this.relays)) {
      await admin.importCluster({ name, role: name === 'global' ? name : undefined, connection });
      await untilReady(admin, clusterKind, { name });
    }
    const mesh = this.hasPods ? { network: 'exports-only' } : { cable: 'none' };
    await admin.applyAll([
      ...MEMBERS.map(name => this.member(name, { hasVault: true })),
      clusterSet('lab', { clusters: MEMBERS, ...mesh }),
      project('shop', { clusters: [{ name: 'east', quota: { pods: BUDGET } }] }),
      withPods('web', 4),
      calmWith([]),
      namespace(
        'calm',
        'calm',
        MEMBERS.map(name => ({ name })),
      ),
      extensionRollout('vault', {
        extension: 'vault',
        namespace: 'vault',
        selector: { matchLabels: { vault: 'yes' } },
      }),
    ]);
    await untilReady(admin, projectNamespaceKind, { name: 'web', project: 'shop' });
    await untilReady(admin, projectNamespaceKind, { name: 'calm', project: 'calm' });
    await untilReady(admin, extensionRolloutKind, { name: 'vault' });

    const servers = [...SERVICES.map(name => ['shop', 'web', name]), ['calm', 'calm', 'door']];
    const input = servers.map(([, place, name]) => webServer(place, name, 'Hello')).join('\n---\n');
    await this.lab.cluster('east').kubectl(['apply', '-f-'], { input });
    const owner = await this.replicas[0].client('owner');
    await owner.applyAll(
      servers.map(([home, place, name]) =>
        exportRequest(home, name, { namespace: place, clusters: ['east'] }),
      ),
    );
  }

  member(name, { hasVault }) {
    const network = { podCidrs: [this.lab.cluster(name).podCidr] };
    const metadata = { name, labels: hasVault ? { vault: 'yes' } : undefined };
    return {
      apiVersion: API_VERSION,
      kind: 'Cluster',
      metadata,
      spec: { role: 'third-party', network },
    };
  }

  async #startAgents() {
    this.bundle = await AgentProcess.bundle(this.dir);
    for (const name of MEMBERS) {
      const member = await new TestMember(this.lab.cluster(name), 'web').connect();
      const { local, broker } = member.context;
      const settings = {
        cluster: name,
        local: local.connection,
        broker: { namespace: broker.namespace, connection: broker.client.connection },
      };
      this.agents[name] = { settings };
      this.startAgent(name);
      member.admin.close();
    }
  }

  async #startCaller() {
    await untilReady(this.replicas[0].admin, clusterSetKind, { name: 'lab' });
    this.caller = await TestPod.start(this.lab.cluster('west'), 'west-gateway-1', {
      namespace: 'calm',
      serves: false,
    });
    this.doorAddress = await waitFor(
      'the door',
      async () => (await this.read('east', 'pods -ncalm -lapp=door')).items[0]?.status.podIP,
    );
  }
}
