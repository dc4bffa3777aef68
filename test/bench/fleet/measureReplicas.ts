import { setTimeout as delay } from 'node:timers/promises';
import { isReady, projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import range from 'lodash/range.js';
import sum from 'lodash/sum.js';
import { namespace } from '../../integration/hub/documents';
import { holderOf } from '../../integration/faults/Replica';
import { describeFigures } from '../summarize';
import { timeUntil } from '../timeUntil';
import { simulatedName } from './fillFleet';
import { countWrites, cpuSeconds, measureIdle, untilCalm, untilShared } from './measureRest';

const RUNS = 20;

let made = 0;

function timeNamespace({ admin }, project, cluster = project) {
  const name = `timed-${made++}`;
  return timeUntil(
    () => admin.applyAll([namespace(project, name, [{ name: cluster, quota: { pods: 1 } }])]),
    async () => isReady(await admin.get(projectNamespaceKind, { project, name })),
    20,
    600_000,
  );
}

async function timeNamespaces(...where) {
  const took = [];
  while (took.length < RUNS) took.push(await timeNamespace(...where));
  return took;
}

/** Simulated clusters that the replica works on. It plans their projects too, which have the same names. */
async function clustersOf(replica, { postgres }, replicas) {
  const names = [];
  for (const name of range(50).map(simulatedName))
    if ((await holderOf(name, replicas, postgres)) === replica) names.push(name);
  return names;
}

async function settle(fleet, replicas) {
  await untilShared(fleet, replicas);
  for (const each of replicas) await untilCalm(each);
}

/** Strikes a replica, and at once asks another for namespaces on the victim's clusters and on its own. */
async function measureLoss(fleet, replicas, what, strike) {
  const [survivor, , victim] = replicas;
  const [[lost], [kept, other]] = [
    await clustersOf(victim, fleet, replicas),
    await clustersOf(survivor, fleet, replicas),
  ];
  const before = await timeNamespaces(survivor, other);
  await strike(victim);
  const [served, meanwhile] = await Promise.all([
    timeNamespace(survivor, lost),
    // The others are busiest once they have taken its shards.
    untilShared(fleet, replicas.slice(0, 2)).then(() => timeNamespaces(survivor, kept)),
  ]);
  return {
    [`A replica ${what}, until a namespace on one of its clusters is ready`]: `${Math.round(served)} ms`,
    [`A namespace on another's cluster, before one is ${what}`]: before,
    [`A namespace on another's cluster, while the rest take over from one ${what}`]: meanwhile,
  };
}

/** Adds two replicas to the portal, restarts each in turn, and then kills one and freezes one. */
export async function measureReplicas(fleet) {
  const replicas = [fleet.portal, await fleet.addReplica(), await fleet.addReplica()];
  const describe = async written => {
    const shares = await Promise.all(replicas.map(each => each.metric('atoll_shards')));
    const seconds = await Promise.all(replicas.map(each => cpuSeconds(each.pid)));
    const evictions = await Promise.all(replicas.map(each => each.metric('atoll_evictions_total')));
    return `${shares.join(', ')} shards; ${sum(evictions)} evictions; ${seconds.map(Math.round).join(', ')} s of CPU since each one's start; ${await written()}`;
  };
  const figures = {};
  const note = measured => {
    fleet.log(describeFigures(measured));
    Object.assign(figures, measured);
  };
  let written = await countWrites(fleet);
  await Promise.all(replicas.slice(1).map(each => each.start()));
  await settle(fleet, replicas);
  note({ 'Two replicas added': await describe(written) });

  written = await countWrites(fleet);
  for (const each of replicas.toReversed()) {
    await each.stop();
    await each.start();
    await untilShared(fleet, replicas);
  }
  await settle(fleet, replicas);
  note({ 'A rolling restart': await describe(written) });
  await delay(30_000);
  note({ 'Three replicas, idle': (await measureIdle(fleet, 30, replicas)).Idle });
  const onReal = await timeNamespaces(fleet.portal, 'real', 'east');
  note({ 'Three replicas: namespace requested, until ready on a real cluster': onReal });

  note(await measureLoss(fleet, replicas, 'killed', victim => victim.kill()));
  await replicas[2].start();
  await settle(fleet, replicas);
  note(await measureLoss(fleet, replicas, 'frozen', victim => victim.signal('SIGSTOP')));
  replicas[2].signal('SIGCONT');
  await settle(fleet, replicas);
  await Promise.all(replicas.slice(1).map(each => each.stop()));
  return figures;
}
