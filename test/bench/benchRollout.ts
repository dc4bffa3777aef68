import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import {
  clusterKind,
  extensionRolloutKind,
  isReady,
  readyCondition,
} from '@atoll/backstage-plugin-atoll-common';
import range from 'lodash/range.js';
import { extensionRollout } from '../integration/hub/documents';
import { addClusters, simulatedName } from './fleet/fillFleet';
import { openFleet } from './fleet/openFleet';

const SIZE = 500;
const AT_ONCE = 50;
const POD_START_MS = 30_000;
const SELECTOR = { matchLabels: { fleet: 'simulated' } };

/** Gives the simulated servers what Helm needs to know of the kinds in the chart `hello`. */
async function teachKinds({ east, simulated }) {
  const paths = ['/api', '/apis', '/api/v1', '/apis/apps/v1'];
  const documents = {};
  for (const path of [...paths, '/openapi/v3', '/openapi/v3/apis/apps/v1'])
    documents[path] = await east.request('GET', path);
  documents['/apis'].groups = documents['/apis'].groups.filter(each => each.name === 'apps');
  await simulated.control({ documents });
}

async function roll({ admin, simulated, log }, word) {
  await simulated.control({ deployments: { startMs: POD_START_MS, mostAtOnce: 0 } });
  const started = performance.now();
  await admin.applyAll([
    extensionRollout('hello', {
      ...{ extension: 'hello', namespace: 'hello', selector: SELECTOR },
      clusterValues: { text: `${word} {name}` },
      strategy: { atOnce: AT_ONCE },
    }),
  ]);
  const reads = [];
  for (let rollout; !rollout || !isReady(rollout); await delay(1000)) {
    const asked = performance.now();
    rollout = await admin.get(extensionRolloutKind, { name: 'hello' });
    reads.push(performance.now() - asked);
    const { reason, message } = readyCondition(rollout) ?? {};
    assert.doesNotMatch(reason ?? '', /RolledBack|Failed/, message);
    if (reads.length % 15 === 0) log(message);
  }
  const seconds = Math.round((performance.now() - started) / 1000);

  for (const name of range(SIZE).map(simulatedName)) {
    const { spec } = await simulated.read(name, '/apis/apps/v1/namespaces/hello/deployments/hello');
    assert.equal(atob(spec.template.spec.containers[0].env[0].value), `${word} ${name}`);
  }
  const { mostAtOnce } = (await simulated.control()).deployments;
  return {
    [`${word}: until all ${SIZE} are ready`]: `${seconds} s, with at most ${mostAtOnce} at once`,
    [`${word}: reading the rollout meanwhile`]: reads,
  };
}

/** The real Helm installs a chart on simulated clusters, and then changes it. */
export async function benchRollout(parent) {
  await using cleanUp = new AsyncDisposableStack();
  const fleet = await openFleet(parent, cleanUp);
  await teachKinds(fleet);
  await addClusters(fleet, 0, SIZE);
  for (const name of range(SIZE).map(simulatedName)) {
    const metadata = { name, labels: SELECTOR.matchLabels };
    await fleet.admin.apply(clusterKind, { metadata, spec: { role: 'third-party' } });
  }
  return { ...(await roll(fleet, 'Install')), ...(await roll(fleet, 'Change')) };
}
