import {
  clusterKind,
  clusterUpgradeKind,
  extensionInstallKind,
  extensionRolloutKind,
} from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { removedApiRisks } from '../../plugins/atoll-backend-module-lifecycle/src/upgrades/risks';
import { untilReady } from '../lab';
import { clusterUpgrade, extensionRollout, workloadCluster } from './hub/documents';
import { openPlatform } from './hub/openPlatform';
import { probeModule } from './hub/probeModule';

/** The last by name is the first by wave. */
const LABELS = {
  north: { fleet: 'a', zone: '007' },
  south: { fleet: 'a', zone: 'true', ring: 'canary' },
};
const NAMES = Object.keys(LABELS);
const selector = { matchLabels: { fleet: 'a' } };
const waves = [{ matchLabels: { ring: 'canary' } }];
let platform, admin;

const atollctl = line => platform.hub.atollctl(line);
const phasesOf = (kind, name) => async () =>
  (await admin.get(kind, { name })).status.clusters?.map(
    each => `${each.name} ${each.wave} ${each.phase}`,
  );

beforeAll(async () => {
  platform = await openPlatform(['global'], { features: [probeModule] });
  admin = platform.hub.as('admin');
  await platform.lab.startEngines();
  await admin.applyAll(
    NAMES.map(name => ({
      ...workloadCluster(name, { class: 'lab', version: 'v1.33.4' }),
      metadata: { name, labels: LABELS[name] },
    })),
  );
  await Promise.all(NAMES.map(name => untilReady(admin, clusterKind, { name })));
});
afterAll(() => platform?.close());

describe('an extension', () => {
  const phases = phasesOf(extensionRolloutKind, 'probe');
  const roll = spec =>
    admin.applyAll([
      extensionRollout('probe', { extension: 'probe', namespace: 'tools', selector, ...spec }),
    ]);
  const textOn = async name => (await platform.read(name, 'configmap/probe', '-ntools'))?.data.text;
  const clusterValues = { text: '{name} in {labels.zone}' };

  test('takes no secret among its values by cluster, and names a label that is missing', async () => {
    await expect(roll({ clusterValues: { password: '{name}-1' } })).rejects.toThrow(
      'clusterValues.password: is a secret',
    );
    const [{ warnings }] = await roll({ clusterValues: { text: '{labels.region}' } });
    expect(warnings).toEqual(
      NAMES.map(name => expect.stringContaining(`region, which ${name} does not`)),
    );
    await expect
      .poll(() => platform.readiness(extensionRolloutKind, { name: 'probe' }))
      .toMatchObject({ reason: 'ClustersNotReady' });
    expect(await admin.list(extensionInstallKind)).toEqual([]);
  });

  test('stops at a failure in its first wave, with room for more at once', async () => {
    await expect(roll({ strategy: { waves: [selector, ...waves] } })).rejects.toThrow(
      'is in wave 2',
    );
    await roll({ strategy: { waves, atOnce: 5 } });
    await expect.poll(phases).toEqual(['north 2 Waiting', 'south 1 Failed']);
    expect(await platform.exists(extensionInstallKind, { name: 'probe.north' })).toBe(false);
  });

  test('waits between waves, also across a restart', async () => {
    await roll({ clusterValues, strategy: { waves, waitSeconds: 3600 } });
    const waitOf = async () =>
      (await admin.get(extensionRolloutKind, { name: 'probe' })).status.wait;
    await expect.poll(waitOf).toMatchObject({ wave: 2 });
    const wait = await waitOf();
    await platform.hub.restart();
    await untilReady(admin, extensionInstallKind, { name: 'probe.south' });
    expect([await waitOf(), await textOn('south'), await textOn('north')]).toEqual([
      wait,
      'south in true',
      undefined,
    ]);
    expect(await atollctl('get extensionrollout probe')).toMatch(
      /south +1 +Done.*\nnorth +2 +Waiting/,
    );
  });

  test("goes on when the wait is over, with each cluster's values as text", async () => {
    await roll({ clusterValues: { text: '{labels.zone}' }, strategy: { waves, waitSeconds: 2 } });
    await untilReady(admin, extensionRolloutKind, { name: 'probe' });
    expect(await Promise.all(NAMES.map(textOn))).toEqual(['007', 'true']);
  });
});

describe('an upgrade', () => {
  const phases = phasesOf(clusterUpgradeKind, 'spring');
  const upgrade = spec =>
    admin.applyAll([
      clusterUpgrade('spring', {
        version: 'v1.34.3',
        selector,
        strategy: { waves, atOnce: 2 },
        ...spec,
      }),
    ]);
  const askedOf = async name => (await admin.get(clusterKind, { name })).spec.provision.version;

  beforeAll(async () => {
    const north = platform.lab.cluster('north');
    // No node runs the pod, so it is never healthy.
    await north.kubectl('create deployment db --image=x -ndefault'.split(' '));
    await north.kubectl('create pdb db --selector=app=db --min-available=1 -ndefault'.split(' '));
    await north.kubectl(
      'wait pdb/db -ndefault --for=jsonpath={.status.expectedPods}=1 --timeout=120s'.split(' '),
    );
  });

  test('of one cluster asks first if a drain would stall, and its dry run says so', async () => {
    const stalls = 'the drain stalls at the PodDisruptionBudget default/db';
    await expect(atollctl('upgrade north v1.34.3')).rejects.toThrow(stalls);
    const { metadata, spec } = await admin.get(clusterKind, { name: 'north' });
    const input = {
      metadata,
      spec: { ...spec, provision: { ...spec.provision, version: 'v1.34.3' } },
    };
    expect((await admin.apply(clusterKind, input, { dryRun: true })).destroys).toEqual([
      expect.stringContaining(stalls),
    ]);
    expect(await askedOf('north')).toBe('v1.33.4');
  });

  test("finds a call of a deprecated API in a real API server's metrics", async () => {
    const north = platform.lab.cluster('north');
    await north.kubectl(['get', 'endpoints', '-A']);
    const metrics = await north.kubectl(['get', '--raw=/metrics']);
    // These versions serve nothing that has a date of removal, so the test gives this one.
    const dated = metrics.replace(
      /removed_release="",resource="endpoints"/,
      'removed_release="1.34",resource="endpoints"',
    );
    expect([metrics, dated].map(each => removedApiRisks(each, 'v1.34.3'))).toEqual([
      [],
      [expect.stringContaining('endpoints in v1')],
    ]);
  });

  test('of a fleet is checked on every cluster before any begins', async () => {
    await expect(upgrade({ selector: { matchLabels: { fleet: 'b' } } })).rejects.toThrow(
      'selects no workload cluster',
    );
    await expect(upgrade({ version: 'v1.34.1' })).rejects.toThrow(
      /north: .*offers v1.33.4, v1.34.3; south: /,
    );
    const misspelt = { waves: [{ matchLabels: { ring: 'canery' } }, selector] };
    await expect(upgrade({ strategy: misspelt })).rejects.toThrow('is in wave 1');
    await expect(upgrade()).rejects.toThrow(
      'acceptRisks: must be set to go on, since on north, the drain stalls',
    );
    await expect(
      platform.hub.as('owner').applyAll([clusterUpgrade('mine', { version: 'v1.34.3', selector })]),
    ).rejects.toThrow('Only platform admins');
    expect(await Promise.all(NAMES.map(askedOf))).toEqual(['v1.33.4', 'v1.33.4']);
  });

  test('of a fleet stops at the first failure, and goes on once that is mended', async () => {
    const south = platform.lab.cluster('south');
    await platform.lab.stopEngines();
    await upgrade({ acceptRisks: true });
    await expect.poll(phases).toEqual(['north 2 Waiting', 'south 1 Changing']);
    // The stand-in fails at this.
    await atollctl('scale south 3 --control-plane');
    await platform.lab.startEngines();
    await expect.poll(phases).toEqual(['north 2 Waiting', 'south 1 Failed']);
    await expect
      .poll(() => platform.hub.notifications.map(each => each.title))
      .toContain('The upgrade spring has stopped');
    expect(await askedOf('north')).toBe('v1.33.4');

    await atollctl('scale south 1 --control-plane');
    await untilReady(admin, clusterUpgradeKind, { name: 'spring' });
    for (const cluster of [south, platform.lab.cluster('north')])
      expect(await cluster.kubectl(['get', '--raw=/version'])).toContain('v1.34.3');
    expect((await upgrade({ acceptRisks: true }))[0].outcome).toBe('unchanged');
  });
});
