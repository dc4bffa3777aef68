import { isReady, projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { builtinTypes } from '@atoll/kube';
import range from 'lodash/range.js';
import { namespace } from '../../integration/hub/documents';
import { timeUntil } from '../timeUntil';
import { NAMESPACES_EACH, simulatedName } from './fillFleet';

const CLIENTS = 20;
const REQUESTS_EACH = 150;
const RUNS = 20;

/** Each client sends its next request as soon as it has the last answer. */
async function underLoad(ask) {
  const took = [];
  await Promise.all(
    range(CLIENTS).map(async client => {
      for (const run of range(REQUESTS_EACH))
        took.push(
          await timeUntil(
            () => ask(client * REQUESTS_EACH + run),
            async () => true,
          ),
        );
    }),
  );
  return took;
}

/** A change makes the hub sort its list again. */
async function whileChanging(admin, measure) {
  const change = () =>
    admin.applyAll([namespace('real', 'restless', undefined, { description: `${Date.now()}` })]);
  const timer = setInterval(change, 1000);
  return measure().finally(() => clearInterval(timer));
}

/** What people wait for, with the project `real` on the real cluster `east`. */
export async function measureUse({ size, admin, owner, east, catalog }, prefix) {
  const pageAs = hub => n =>
    hub.page(projectNamespaceKind, {
      sort: 'name',
      offset: (n % size) * 20,
      limit: 20,
      facets: ['state'],
    });
  const pages = await underLoad(pageAs(admin));
  const owned = await whileChanging(admin, () => underLoad(pageAs(owner)));
  const details = await underLoad(n => {
    const project = simulatedName(n % size);
    return admin.get(projectNamespaceKind, {
      project,
      name: `${project}-ns-${n % NAMESPACES_EACH}`,
    });
  });

  const [made, repaired, listed] = [[], [], []];
  for (const run of range(RUNS)) {
    const metadata = { name: `${prefix}-${run}`, project: 'real' };
    const started = performance.now();
    const create = () =>
      admin.create(projectNamespaceKind, {
        metadata,
        spec: { clusters: [{ name: 'east', quota: { pods: 10 } }] },
      });
    made.push(
      await timeUntil(
        create,
        async () => isReady(await admin.get(projectNamespaceKind, metadata)),
        20,
      ),
    );
    await timeUntil(
      async () => {},
      async () => (await catalog(`by-name/resource/default/ns.real.${metadata.name}`)).ok,
      50,
    );
    listed.push(performance.now() - started);

    const quota = {
      ...builtinTypes.resourceQuota,
      metadata: { namespace: metadata.name, name: 'atoll' },
    };
    const raise = () => east.mergePatch(quota, { spec: { hard: { pods: '99' } } });
    repaired.push(
      await timeUntil(
        raise,
        async () => (await east.get(quota, quota.metadata)).spec.hard.pods === '10',
      ),
    );
  }
  return {
    'A sorted page of namespaces, 20 clients': pages,
    'The same for a member of every project, while a namespace changes each second': owned,
    'One namespace, 20 clients': details,
    'Namespace requested, until ready on a real cluster': made,
    'Namespace requested, until in the catalog': listed,
    'Quota edited, until restored': repaired,
  };
}
