import { exportRequestKind } from '@atoll/backstage-plugin-atoll-common';
import { multiClusterTypes } from '@atoll/kube';
import { expect } from 'vitest';
import { waitFor } from '../../lab';
import { mayReadSecrets } from '../hub/clusterRules';
import { calmWith, MEMBERS } from './Estate';

const KIM = 'user:default/kim';
const REQUEST = { name: 'door', project: 'calm' };
const OFTEN = { timeout: 120_000, interval: 100 };

/** A member's role and an export's grant, which are given before each fault and taken away during it. */
export class Door {
  constructor(estate) {
    this.estate = estate;
  }

  async open() {
    const [{ admin }] = this.estate.replicas;
    await waitFor('the role', () => admin.applyAll([calmWith([{ ref: KIM, role: 'developer' }])]));
    await waitFor('the grant', () =>
      admin.act(exportRequestKind, REQUEST, 'approve', { generation: 1 }),
    );
    const checks = this.#checks([]);
    await expect.poll(() => this.#honoured(checks), OFTEN).toEqual(Object.keys(checks));
  }

  /** How many milliseconds after the hub's answer each access was last honoured, on all but the clusters that are `away`. */
  async shut(replicas, away = []) {
    const checks = Object.entries(this.#checks(away));
    const revoke = admin =>
      admin.act(exportRequestKind, REQUEST, 'revoke').catch(error => {
        if (!error.message.includes('nothing to revoke')) throw error;
      });
    const timed = async (send, prefix) => {
      await waitFor('the hub to take it', () =>
        Promise.any(replicas.map(({ admin }) => send(admin))).then(() => true),
      );
      const start = performance.now();
      const own = checks.filter(([name]) => name.startsWith(prefix));
      return Promise.all(
        own.map(async ([name, isHonoured]) => {
          let askedAt;
          const ask = () => ((askedAt = performance.now()), isHonoured());
          await expect.poll(ask, { ...OFTEN, message: name }).toBe(false);
          return [name, Math.round(askedAt - start)];
        }),
      );
    };
    const all = await Promise.all([
      timed(admin => admin.applyAll([calmWith([])]), 'role'),
      timed(revoke, 'grant'),
    ]);
    return all.flat();
  }

  /** How many milliseconds the clusters that were away take to catch up, once the fault is mended. */
  async untilShutEverywhere() {
    const start = performance.now();
    await expect.poll(() => this.#honoured(this.#checks([])), OFTEN).toEqual([]);
    return Math.round(performance.now() - start);
  }

  async #honoured(checks) {
    const answers = await Promise.all(Object.values(checks).map(check => check()));
    return Object.keys(checks).filter((_, index) => answers[index]);
  }

  #checks(away) {
    const { lab, clients, caller, doorAddress } = this.estate;
    const perCluster = MEMBERS.filter(name => !away.includes(name)).flatMap(name => [
      [`role on ${name}`, () => mayReadSecrets(lab.cluster(name), KIM, 'calm')],
      [
        `grant on ${name}`,
        async () =>
          Boolean(
            await clients[name].get(multiClusterTypes.serviceImport, {
              namespace: 'calm',
              name: 'door',
            }),
          ),
      ],
    ]);
    const call = async () =>
      (await caller.sh(`curl -s -m1 ${doorAddress}:8080 || true`)) === 'Hello';
    return Object.fromEntries([...perCluster, ...(caller ? [['grant for packets', call]] : [])]);
  }
}
