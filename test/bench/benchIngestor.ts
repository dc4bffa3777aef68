import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import memoize from 'lodash/memoize.js';
import range from 'lodash/range.js';
import sum from 'lodash/sum.js';
import { namespace } from '../integration/hub/documents';
import { openFleet } from './fleet/openFleet';
import { installIngestor, startIngestor } from './ingestor/startIngestor';
import { timeUntil } from './timeUntil';

/** The ingestor's default interval. The changes are spread evenly over one. */
const WINDOW_MS = 600_000;
const CHANGES = 21;

/** An API server counts requests by flow schema, so each account gets one of its own. */
function flowSchema(name, serviceAccount) {
  const all = ['*'];
  const rule = {
    subjects: [{ kind: 'ServiceAccount', serviceAccount }],
    resourceRules: [
      { verbs: all, apiGroups: all, resources: all, namespaces: all, clusterScope: true },
    ],
    nonResourceRules: [{ verbs: all, nonResourceURLs: all }],
  };
  return JSON.stringify({
    apiVersion: 'flowcontrol.apiserver.k8s.io/v1',
    kind: 'FlowSchema',
    metadata: { name },
    spec: {
      matchingPrecedence: 3,
      priorityLevelConfiguration: { name: 'workload-low' },
      rules: [rule],
    },
  });
}

async function requestsTo(clusters, name) {
  const line = new RegExp(
    `^apiserver_flowcontrol_dispatched_requests_total\\{flow_schema="${name}".* (\\d+)$`,
    'm',
  );
  const metrics = await Promise.all(clusters.map(each => each.kubectl(['get', '--raw=/metrics'])));
  return sum(metrics.map(text => Number(line.exec(text)?.[1] ?? 0)));
}

/** Atoll lists a new namespace, and the ingestor a new Deployment, of the same real cluster. */
export async function benchIngestor(parent) {
  await using cleanUp = new AsyncDisposableStack();
  const { dir, lab, admin, catalog } = await openFleet(parent, cleanUp);
  const clusters = ['global', 'east'].map(name => lab.cluster(name));
  const deploy = memoize(name =>
    lab.cluster('east').kubectl(['create', 'deployment', name, '--image=none', '--replicas=0']),
  );
  const installed = await installIngestor(join(dir, 'ingestor'));
  await deploy('first');

  const rivals = [
    {
      name: 'atoll',
      account: { namespace: 'atoll-system', name: '*' },
      change: name => admin.applyAll([namespace('real', name)]),
      pollMs: 100,
      has: async name => (await catalog(`by-name/resource/default/ns.real.${name}`)).ok,
    },
  ];
  for (const [name, frequency] of [['ingestor-10s', 10], ['ingestor-default']]) {
    const { daemon, has } = await startIngestor({ installed, dir, name, clusters, frequency });
    cleanUp.defer(() => daemon.stop());
    await daemon.until(name, () => has('component/default/first'));
    rivals.push({
      name,
      account: { namespace: 'default', name },
      change: deploy,
      pollMs: frequency ? 100 : 2_000,
      has: each => has(`component/default/${each}`),
    });
  }
  for (const { name, account } of rivals)
    for (const cluster of clusters)
      await cluster.kubectl(['apply', '-f-'], { input: flowSchema(name, account) });

  const started = Date.now();
  const changes = await Promise.all(
    range(CHANGES).map(async n => {
      await delay((n * WINDOW_MS) / CHANGES);
      const name = `change-${n}`;
      return Promise.all(
        rivals.map(({ change, has, pollMs }) =>
          timeUntil(
            () => change(name),
            () => has(name),
            pollMs,
            2 * WINDOW_MS,
          ),
        ),
      );
    }),
  );
  const minutes = (Date.now() - started) / 60_000;
  const figures = {};
  for (const [at, { name }] of rivals.entries()) {
    figures[`${name}: a change, until in the catalog`] = changes.map(times => times[at]);
    figures[`${name}: requests a minute to each cluster`] = (
      (await requestsTo(clusters, name)) /
      clusters.length /
      minutes
    ).toFixed(1);
  }
  return figures;
}
