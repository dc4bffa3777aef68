import { join } from 'node:path';
import { clusterKind, projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { DEFAULT_CLUSTERS, startPostgres, untilReady, waitFor, webServer } from '../../lab';
import { AgentProcess } from '../agent/AgentProcess';
import { clusterSet, exportRequest, namespace, project } from '../hub/documents';
import { TestMember } from '../mesh/TestMember';
import { openApiOnlyLab } from '../openApiOnlyLab';
import { Relay } from './Relay';
import { Replica } from './Replica';

export const BUDGET = 30;
export const SERVICES = ['a', 'b', 'c'];
export const withPods = (name, pods) =>
  namespace('shop', name, [{ name: 'east', quota: { pods } }]);

/**
 * What the faults strike: two portals on PostgreSQL, and two clusters behind relays. `east` has a
 * discovery agent, which exports its Services through the broker and imports them again.
 */
export class Estate {
  relays = {};
  replicas = [];

  async open() {
    Object.assign(this, await openApiOnlyLab());
    const { lab } = this;
    const startRelayed = async spec =>
      (this.relays[spec.name] = await Relay.before(await lab.addCluster({ ...spec, nodes: [] })));
    await Promise.all([...DEFAULT_CLUSTERS.slice(0, 2).map(startRelayed), this.#startReplicas()]);
    await this.#fill();

    const member = await new TestMember(lab.cluster('east'), 'web').connect();
    const { local, broker } = member.context;
    this.agentSettings = {
      cluster: 'east',
      local: local.connection,
      broker: { namespace: broker.namespace, connection: broker.client.connection },
    };
    this.bundle = await AgentProcess.bundle(lab.dir);
    this.startAgent();
    // Nobody approves this one.
    await member.offer('rogue');
    member.admin.close();
  }

  startAgent() {
    this.agent = new AgentProcess(this.bundle, this.agentSettings);
  }

  async restartPostgres() {
    await this.postgres?.stop();
    this.postgres = await startPostgres(join(this.lab.dir, 'postgres'), this.postgres?.port);
  }

  leader() {
    const ifLeading = async each => ((await each.isLeading()) ? each : Promise.reject(new Error()));
    return waitFor('a leader', () => Promise.any(this.replicas.map(ifLeading)));
  }

  async read(cluster, line) {
    return JSON.parse(
      await this.lab.cluster(cluster).kubectl(['get', ...line.split(' '), '-ojson']),
    );
  }

  async close() {
    await this.agent?.stop();
    await Promise.all(this.replicas.map(each => each.kill()));
    await Promise.all([this.postgres, ...Object.values(this.relays)].map(each => each?.stop()));
    await this.discard?.();
  }

  async #startReplicas() {
    await this.restartPostgres();
    while (this.replicas.length < 2) {
      this.replicas.push(await Replica.on(this.postgres, this.lab.dir));
      await this.replicas.at(-1).start();
    }
  }

  async #fill() {
    const { admin } = this.replicas[1];
    for (const [name, { connection }] of Object.entries(this.relays)) {
      await admin.importCluster({ name, role: name === 'global' ? name : undefined, connection });
      await untilReady(admin, clusterKind, { name });
    }
    const east = this.lab.cluster('east');
    const { metadata, spec } = await admin.get(clusterKind, { name: 'east' });
    const network = { podCidrs: [east.podCidr] };
    await admin.apply(clusterKind, { metadata, spec: { ...spec, network } });
    await admin.applyAll([
      clusterSet('lab', { clusters: ['east'], cable: 'none' }),
      project('shop', { clusters: [{ name: 'east', quota: { pods: BUDGET } }] }),
      withPods('web', 3),
    ]);
    await untilReady(admin, projectNamespaceKind, { name: 'web', project: 'shop' });
    const input = SERVICES.map(name => webServer('web', name, 'Hello')).join('\n---\n');
    await east.kubectl(['apply', '-f-'], { input });
    const owner = await this.replicas[0].client('owner');
    await owner.applyAll(
      SERVICES.map(name => exportRequest('shop', name, { namespace: 'web', clusters: ['east'] })),
    );
  }
}
