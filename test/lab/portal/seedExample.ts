import {
  exportRequestKind,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { Lab } from '../Lab';
import { Portal } from './Portal';
import { untilReady } from './seedPlatform';
import { webServer } from './webServer';

const project = 'demo';
const namespace = 'demo-web';

/** The project `demo`, made as its people would make it. Where pods run, it exports `hello`. */
export async function seedExample(portal: Portal, lab: Lab): Promise<void> {
  const admin = await portal.client('admin');
  const owner = await portal.client('owner');
  const clusters = [{ name: 'east' }, { name: 'west' }];
  const budget = {
    quota: { 'requests.memory': '4Gi', pods: 20 },
    namespaceDefault: { 'requests.memory': '1Gi', pods: 5 },
  };

  await admin.apply(projectKind, {
    metadata: { name: project },
    spec: {
      description: 'An example to look at. Delete it when you like.',
      owner: 'group:default/team-shop',
      members: [{ ref: 'user:default/developer', role: 'developer' }],
      clusters: clusters.map(cluster => ({ ...cluster, ...budget })),
    },
  });
  const web = { name: namespace, project };
  await owner.apply(projectNamespaceKind, { metadata: web, spec: { clusters } });
  await untilReady(owner, projectNamespaceKind, web);
  if (lab.mode !== 'full') return;

  const input = webServer(namespace, 'hello', 'Hello from west');
  await lab.cluster('west').kubectl(['apply', '-f', '-'], { input, user: 'owner' });
  const request = { name: 'hello', project };
  const { resource } = await owner.apply(exportRequestKind, {
    metadata: request,
    spec: { namespace, service: 'hello', clusters: ['west'], reason: 'To show a call from east' },
  });
  await admin.act(exportRequestKind, request, 'approve', {
    generation: resource.metadata.generation,
  });
  await untilReady(owner, exportRequestKind, request);
}
