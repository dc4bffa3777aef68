import { clusterKind, isReady, recoveryKind } from '@atoll/backstage-plugin-atoll-common';
import { brokerTypes, toRecord } from '@atoll/broker';
import { builtinTypes, KubeClient } from '@atoll/kube';
import { expect } from 'vitest';
import { untilReady, waitFor } from '../../lab';
import { refuseWrites } from '../hub/clusterRules';
import { PORTS } from '../mesh/Workloads';

import { untilShared } from './Replica';

const BROKER = 'atoll-broker-lab';
const MARK = 'atoll.dev/seen-revision';

const onCluster = name => ({
  [`${name} stops`]: {
    away: [name],
    async run({ lab, replicas }, work) {
      await work(replicas, () => lab.cluster(name).stopApi());
      await lab.cluster(name).startApi();
    },
  },
  [`${name} is cut off`]: {
    away: [name],
    async run({ relays, replicas }, work) {
      await work(replicas, async () => relays[name].partition());
      const { admin } = replicas[0];
      await waitFor(
        'the hub to notice',
        async () => !isReady(await admin.get(clusterKind, { name })),
      );
      relays[name].heal();
      await untilReady(admin, clusterKind, { name });
    },
  },
  [`${name} is cut off for a moment`]: {
    // An approval waits for the exporting member until its time is up.
    isQuick: name === 'global',
    away: [name],
    async run({ relays, replicas }, work) {
      await work(replicas, async () => relays[name].partition());
      relays[name].heal();
    },
  },
});

/** With its own token, a member offers what nobody granted, and tries to write a grant and another's record. */
async function lie({ clients, lab }) {
  const { data } = await clients.east.get(builtinTypes.secret, {
    namespace: 'atoll-mesh',
    name: 'atoll-broker',
  });
  const client = new KubeClient({ ...lab.cluster('global').connection, token: atob(data.token) });
  const write = (type, name, spec) =>
    client.apply(toRecord(type, { namespace: BROKER, name }, spec), 'liar');
  const offer = cluster => ({
    ...{ cluster, namespace: 'calm', service: 'forged', type: 'ClusterSetIP', selector: {} },
    ...{ ports: PORTS, exportedAt: '2001-01-01T00:00:00Z' },
  });
  const grant = {
    namespace: 'calm',
    service: 'forged',
    sources: [{ cluster: 'east', ports: PORTS }],
  };
  await write(brokerTypes.service, 'east.forged.calm', offer('east'));
  const refused = await Promise.allSettled([
    write(brokerTypes.service, 'west.forged.calm', offer('west')),
    write(brokerTypes.grant, 'forged', grant),
  ]);
  client.close();
  expect(refused.map(each => each.status)).toEqual(['rejected', 'rejected']);
}

/**
 * Each breaks something and then mends it. `work(replicas, strike)` writes through those replicas,
 * and calls `strike` in the midst of that. A cluster that is `away` cannot be reached meanwhile.
 */
export const FAULTS = {
  'a replica is killed': {
    async run(estate, work) {
      const victim = await estate.nextVictim();
      await work(estate.replicas, () => victim.kill());
      await victim.start();
    },
  },
  'a replica freezes, and wakes': {
    async run(estate, work) {
      const victim = await estate.nextVictim();
      const others = estate.replicas.filter(each => each !== victim);
      await work(others, async () => victim.signal('SIGSTOP'));
      await untilShared(others);
      victim.signal('SIGCONT');
      await untilShared(estate.replicas);
    },
  },
  'shards move to a replica that starts': {
    async run(estate, work) {
      const newcomer = await estate.nextVictim();
      await newcomer.stop();
      const others = estate.replicas.filter(each => each !== newcomer);
      await work(others, () => newcomer.start());
      await untilShared(estate.replicas);
    },
  },
  'PostgreSQL restarts': {
    run: (estate, work) => work(estate.replicas, () => estate.restartPostgres()),
  },
  'a database connection goes silent': {
    run: ({ replicas, database }, work) =>
      work(replicas, async () => void database.silenceAt('insert into "history"')),
  },
  'all watches expire': {
    isQuick: true,
    run: ({ relays, replicas }, work) =>
      work(replicas, async () => Object.values(relays).forEach(each => each.expireWatches())),
  },
  'east refuses quotas': {
    isQuick: true,
    async run({ lab, replicas }, work) {
      let allow;
      await work(
        replicas,
        async () => (allow = await refuseWrites(lab.cluster('east'), 'resourcequotas')),
      );
      await allow();
    },
  },
  'east lies to the broker': {
    isQuick: true,
    run: (estate, work) => work(estate.replicas, () => lie(estate)),
  },
  'east claims to have seen the future': {
    async run(estate, work) {
      const { clients, replicas } = estate;
      const [{ admin }] = replicas;
      const account = {
        apiVersion: 'v1',
        kind: 'ServiceAccount',
        metadata: { namespace: 'atoll-system', name: 'atoll-hub' },
      };
      // The hub reads the mark when it connects, and may write over it before that.
      await waitFor('the hold', async () => {
        if ((await admin.list(recoveryKind)).length) return true;
        const mark = (await clients.east.get(account, account.metadata)).metadata.annotations[MARK];
        await clients.east.mergePatch(account, {
          metadata: { annotations: { [MARK]: mark.replace(/\d+$/, '999999999') } },
        });
        await admin.importCluster({ name: 'east', connection: estate.relays.east.connection });
        return false;
      });
      await work(replicas, async () => {});
      await waitFor('the end of the hold', async () => {
        const [hold] = await admin.list(recoveryKind);
        return !hold || void (await admin.act(recoveryKind, hold.metadata, 'resume'));
      });
    },
  },
  ...onCluster('global'),
  ...onCluster('east'),
};

export const WITHOUT_PODS = {
  'the agent is killed': {
    isQuick: true,
    away: ['east'],
    async run(estate, work) {
      await work(estate.replicas, () => estate.agents.east.process.stop('SIGKILL'));
      estate.startAgent('east');
    },
  },
};

export const WITH_PODS = {
  "east's agents are replaced": {
    away: ['east'],
    async run({ lab, replicas }, work) {
      const pods = 'pods -natoll-mesh -lapp.kubernetes.io/component!=tunnel-device --wait=false';
      await work(replicas, () => lab.cluster('east').kubectl(['delete', ...pods.split(' ')]));
    },
  },
  'a gateway loses power': {
    away: ['east'],
    async run(estate, work) {
      const east = estate.lab.cluster('east');
      const { items } = await estate.read('east', 'pods -ncalm -lapp=door');
      const node = east.nodes.find(each => each.name !== items[0].spec.nodeName).name;
      await work(estate.replicas, () => east.stopNode(node));
      await east.startNode(node);
    },
  },
};
