import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { HelmReleaseKeeper } from './HelmReleaseKeeper';
import { takeStep } from './HelmReleaseOrder';

afterEach(() => vi.useRealTimers());

const WEB = { kind: 'Deployment', namespace: 'web', name: 'web' };

/**
 * One install, with a model of Helm's records. A digest says how its release behaves: `good-…`
 * becomes ready, `stuck-…` never does, and Helm fails half-way with `broken-…`.
 */
class World {
  revisions = [];
  /** What the watch has seen. */
  watched = [];
  upgrades = [];
  status = {};
  basis = 0;
  isInterrupted = false;

  ask(digest) {
    this.digest = digest;
    this.basis++;
  }

  /** The planner stores the last report, unless that is for earlier intent. */
  storeStatus() {
    if (this.report?.basis === `${this.basis}`) this.status = this.report.state;
  }

  async step() {
    const { digest } = this;
    const doubt = new AbortController();
    const run = (digest, fails) => {
      const isCut = this.isInterrupted;
      if (!fails && !isCut)
        for (const each of this.revisions)
          if (each.status === 'deployed') each.status = 'superseded';
      const status = fails || isCut ? 'failed' : 'deployed';
      this.revisions.unshift({
        revision: this.revisions.length + 1,
        status,
        digest,
        isOwn: true,
        changedAt: 0,
      });
      this.isInterrupted = false;
      if (isCut) doubt.abort(new Error('Interrupted'));
      if (fails || isCut) throw new Error('helm failed');
    };
    const site = {
      signal: doubt.signal,
      permit: async () => {},
      revisions: async () => structuredClone(this.revisions),
      watchedRevision: async () => this.watched[0],
      workloadsOf: async () => [WEB],
      workload: async () => ({ ...WEB, metadata: WEB }),
      describe: async () => (this.#running()?.startsWith('good') ? '' : 'no pod is ready'),
      upgrade: async () => {
        const { lastGood, attempt } =
          this.report?.basis === `${this.basis}` ? this.report.state : this.status;
        this.upgrades.push({
          digest,
          basis: this.basis,
          isCut: this.isInterrupted,
          lastGood,
          attempt,
        });
        run(digest, digest.startsWith('broken'));
      },
      rollBack: async good => run(good.digest, false),
    };
    const install = {
      metadata: { name: 'web', resourceVersion: `${this.basis}` },
      spec: {},
      status: this.status,
    };
    const wanted = { digest, chart: { name: 'web', version: digest } };
    await takeStep(install, this.report, (latest, setback) =>
      new HelmReleaseKeeper(latest, wanted, site, setback).step(),
    ).then(
      ({ output }) => (this.report = JSON.parse(JSON.stringify(output))),
      error => expect(error.message).toBe('Interrupted'),
    );
  }

  async settle() {
    for (let round = 0; round < 8; round++) {
      this.watched = structuredClone(this.revisions);
      await this.step();
      this.storeStatus();
      vi.advanceTimersByTime(200_000);
    }
  }

  #running() {
    return this.revisions.find(each => each.status === 'deployed')?.digest;
  }
}

const EVENT = fc.constantFrom('step', 'step', 'step', 'watch', 'store', 'wait', 'interrupt');
const CHANGES = fc.array(
  fc.record({
    fate: fc.constantFrom('good', 'stuck', 'broken'),
    events: fc.array(EVENT, { maxLength: 15 }),
  }),
  { minLength: 1, maxLength: 4 },
);

test('a change runs once and holds or is rolled back, however late the watch and the status are', () =>
  fc.assert(
    fc.asyncProperty(CHANGES, async changes => {
      vi.useFakeTimers({ toFake: ['Date'] });
      const world = new World();
      let good = 'good-first';
      world.ask(good);
      await world.settle();

      for (const [n, { fate, events }] of changes.entries()) {
        const digest = `${fate}-${n}`;
        world.ask(digest);
        for (const event of events) {
          if (event === 'step') await world.step();
          if (event === 'watch') world.watched = structuredClone(world.revisions);
          if (event === 'store') world.storeStatus();
          if (event === 'wait') vi.advanceTimersByTime(200_000);
          if (event === 'interrupt') world.isInterrupted = true;
        }
        await world.settle();

        if (fate === 'good') good = digest;
        expect(world.report.reason).toBe(fate === 'good' ? 'Ready' : 'RolledBack');
        expect(world.revisions[0]).toMatchObject({ status: 'deployed', digest: good });
        expect(world.status.lastGood.digest).toBe(good);
        const runs = world.upgrades.filter(each => each.digest === digest);
        expect(runs.filter(each => !each.isCut)).toHaveLength(1);
        // A rollout must know that the change has begun, should the cluster fall silent.
        for (const { attempt } of runs) expect(attempt.digest).toBe(digest);
      }

      const { length } = world.revisions;
      await world.settle();
      expect(world.revisions).toHaveLength(length);
    }),
    { seed: 1, numRuns: 300 },
  ));

test('a first install that Helm fails is tried again after a wait, and not at once', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const world = new World();
  world.ask('broken-first');
  await world.step();
  await world.step();
  expect([world.report.reason, world.upgrades.length]).toEqual(['HelmFailed', 1]);
  vi.advanceTimersByTime(30_000);
  await world.step();
  expect(world.upgrades).toHaveLength(2);
});
