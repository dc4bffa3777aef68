import { KubeClient, LeaderLease, LeaderLeaseOptions } from '@atoll/kube';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { LabCluster, waitFor } from '../lab';
import { openApiOnlyLab } from './openApiOnlyLab';

let cluster: LabCluster;

beforeAll(async () => {
  const { lab, discard } = await openApiOnlyLab();
  cluster = await lab.addCluster({ name: 'one' });
  return discard;
});

async function candidate(name: string, identity: string, rest: Partial<LeaderLeaseOptions> = {}) {
  const client = new KubeClient(cluster.connection);
  const lease = new LeaderLease(client, {
    namespace: 'default',
    name,
    identity,
    durationSeconds: 2,
    onChange: () => {},
    onError: () => {},
    ...rest,
  });
  onTestFinished(() => lease.stop({ handOver: false }).then(() => client.close()));
  await waitFor(`${identity} to read the Lease`, () => lease.settled);
  return lease;
}

it('elects one of several that start together', async () => {
  const all = await Promise.all(['a', 'b', 'c'].map(id => candidate('race', id)));
  expect(all.flatMap(lease => lease.term ?? [])).toEqual([1]);
});

it('gives the next term to a standby when the holder falls silent', async () => {
  const holder = await candidate('silent', 'a');
  const standby = await candidate('silent', 'b');
  expect(standby.term).toBeUndefined();
  await holder.stop({ handOver: false });
  expect(await waitFor('the takeover', () => standby.term)).toBe(2);
});

it('hands over without waiting for the Lease to run out', async () => {
  const long = { durationSeconds: 600 };
  await (await candidate('handover', 'a', long)).stop();
  const next = await candidate('handover', 'b', long);
  expect(await waitFor('the takeover', () => next.term)).toBe(2);
});

it('keeps the term over a restart of the holder', async () => {
  await (await candidate('restart', 'a')).stop({ handOver: false });
  expect((await candidate('restart', 'a')).term).toBe(1);
});

it('starts a new Lease above the terms that others still claim', async () => {
  expect((await candidate('anew', 'a', { highestOtherTerm: () => 7 })).term).toBe(8);
});

it('keeps the term while the API server is away', async () => {
  let failures = 0;
  const holder = await candidate('outage', 'a', { onError: () => failures++ });
  await cluster.stopApi();
  // Five renewals span the Lease's whole duration.
  await waitFor('renewals to fail', () => failures > 6);
  expect(holder.term).toBe(1);
});
