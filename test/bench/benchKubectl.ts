import { once } from 'node:events';
import { Agent, get } from 'node:https';
import { projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { parse } from 'yaml';
import { untilReady } from '../lab';

const WATCHES = 200;
const WEB = { name: 'bench-kubectl', project: 'demo' };
const PATH = `/api/v1/namespaces/${WEB.name}/configmaps`;

async function timed(runs, work) {
  const samples = [];
  while (samples.length < runs) {
    const started = performance.now();
    await work(samples.length);
    samples.push(performance.now() - started);
  }
  return samples;
}

function clientOf({ server, ca, token }) {
  const options = {
    agent: new Agent({ keepAlive: true, ca }),
    headers: { authorization: `Bearer ${token}` },
  };
  async function open(path) {
    const [answer] = await once(get(server + path, options), 'response');
    if (answer.statusCode !== 200) throw new Error(`${path} answered ${answer.statusCode}`);
    return answer.on('error', () => {}).resume();
  }
  return {
    open,
    read: async () => once(await open(PATH), 'end'),
    close: () => options.agent.destroy(),
  };
}

/** What the hub adds to a call, and what open watches cost the portal and the cluster's worker. */
export async function benchKubectl(lab, portal) {
  const owner = await portal.client('owner');
  const place = async pods => {
    await owner.apply(projectNamespaceKind, {
      metadata: WEB,
      spec: { clusters: [{ name: 'east', quota: { pods } }] },
    });
    await untilReady(owner, projectNamespaceKind, WEB);
  };
  await place(0);
  const { kubeconfig } = await owner.view(projectNamespaceKind, WEB, 'kubeconfig', {
    throughHub: true,
  });
  const { server, 'certificate-authority-data': ca } = parse(kubeconfig).clusters[0].cluster;
  const hub = clientOf({ server, ca: atob(ca), token: await portal.token('owner') });
  const direct = clientOf(lab.cluster('east').connectionOf('owner'));
  await timed(500, hub.read);

  const measure = async when => ({
    [`${when}: a list, straight from the cluster`]: await timed(500, direct.read),
    [`${when}: the same through the hub`]: await timed(500, hub.read),
    [`${when}: a page of namespaces`]: await timed(300, () =>
      owner.page(projectNamespaceKind, { limit: 20 }),
    ),
    [`${when}: a quota changed, until ready`]: await timed(40, run => place(1 + (run % 2))),
  });
  const quiet = await measure('No watch');
  // Each change of the quota reaches all of them.
  const watch = () =>
    hub.open(`${PATH.replace('configmaps', 'resourcequotas')}?watch=true&resourceVersion=0`);
  await Promise.all(Array.from({ length: WATCHES }, watch));
  const busy = await measure(`${WATCHES} watches`);
  for (const client of [hub, direct]) client.close();
  await owner.delete(projectNamespaceKind, WEB, { confirm: WEB.name });
  return { ...quiet, ...busy };
}
