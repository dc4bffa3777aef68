import { clusterKind, isReady } from '@atoll/backstage-plugin-atoll-common';
import { untilReady, waitFor } from '../../lab';

const onCluster = name => ({
  async [`${name} stops`]({ lab, replicas }, work) {
    await work(replicas, () => lab.cluster(name).stopApi());
    await lab.cluster(name).startApi();
  },
  async [`${name} is cut off`]({ relays, replicas }, work) {
    await work(replicas, async () => relays[name].partition());
    const { admin } = replicas[0];
    await waitFor(
      'the hub to notice',
      async () => !isReady(await admin.get(clusterKind, { name })),
    );
    relays[name].heal();
    await untilReady(admin, clusterKind, { name });
  },
});

/**
 * Each breaks something and then mends it. `work(replicas, strike)` writes through those replicas,
 * and calls `strike` in the midst of that.
 */
export const FAULTS = {
  async 'the leader is killed'(estate, work) {
    const victim = await estate.leader();
    await work(estate.replicas, () => victim.kill());
    await victim.start();
  },
  async 'the leader freezes'(estate, work) {
    const victim = await estate.leader();
    const other = estate.replicas.find(each => each !== victim);
    await work([other], async () => victim.signal('SIGSTOP'));
    await waitFor('the takeover', () => other.isLeading());
    victim.signal('SIGCONT');
    await waitFor('its retreat', async () => !(await victim.isLeading()));
  },
  'PostgreSQL restarts': (estate, work) => work(estate.replicas, () => estate.restartPostgres()),
  'all watches expire': ({ relays, replicas }, work) =>
    work(replicas, async () => Object.values(relays).forEach(each => each.expireWatches())),
  async 'the agent is killed'(estate, work) {
    await work(estate.replicas, () => estate.agent.stop('SIGKILL'));
    estate.startAgent();
  },
  ...onCluster('global'),
  ...onCluster('east'),
};
