import {
  accessRequestKind,
  exportGrantKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import chunk from 'lodash/chunk.js';
import range from 'lodash/range.js';
import { exportService } from '../../e2e/demo/exportService';
import { echoService } from '../../e2e/mesh/openMesh';
import { accessRequest, namespace, project } from '../../integration/hub/documents';
import { waitFor } from '../../lab';
import { inParallel } from '../inParallel';

const LONG = { timeoutMs: 1_800_000 };

/** A stand-in for a pod: the note that the container runtime would keep of it, written by a shell command. */
export function noteOfPod(n, home) {
  const address = `10.11.${200 + (n >> 8)}.${n % 256}`;
  const note = {
    ...{ kind: 'cniCacheV1', ifName: 'eth0', cniArgs: [['K8S_POD_NAMESPACE', home]] },
    result: { interfaces: [{ name: `bench${n}` }], ips: [{ address: `${address}/32` }] },
  };
  return { address, write: `echo '${JSON.stringify(note)}' > /var/lib/cni/results/bench-${n}` };
}

/** Has each of `projects` teams ask for each of `services` services, through the hub. Each team has two pods on `east`'s worker. */
export async function addGrants({ demo, mesh }, { projects, services }) {
  const { hub, east, west } = mesh;
  const owner = await demo.portal.client('owner');
  const teams = range(projects).map(n => `team-${n}`);
  const untilAllReady = kind =>
    waitFor(
      kind.plural,
      async () =>
        !(await hub.page(kind, { filter: ['ready=no', 'state!=Revoked'], limit: 0 })).total,
      LONG,
    );

  await hub.applyAll(teams.map(name => project(name, { members: [] })));
  await hub.applyAll(teams.map(name => namespace(name, name)));
  for (const n of range(services)) {
    const service = `echo-${n}`;
    await west.kubectl(['apply', '-f-'], {
      input: echoService(service, { ports: [{ port: 8000 + n }] }),
    });
    await exportService(demo, 'wires', {
      namespace: 'wires',
      service,
      clusters: ['west'],
      projects: [],
    });
  }
  const requests = teams.flatMap(name =>
    range(services).map(n =>
      accessRequest(name, `echo-${n}`, { service: `echo-${n}.wires`, clusters: ['east'] }),
    ),
  );
  for (const some of chunk(requests, 100)) await hub.applyAll(some);
  await inParallel(0, requests.length, async n => {
    const { metadata, status } = await hub.get(accessRequestKind, requests[n].metadata);
    if (status.phase !== 'Approved')
      await owner.act(accessRequestKind, metadata, 'approve', { generation: 1 });
  });
  const notes = range(2 * projects).map(n => noteOfPod(n, teams[n >> 1]).write);
  await east.exec('east-worker-1', ['sh', '-c', notes.join('\n')]);
  for (const kind of [projectNamespaceKind, exportGrantKind, accessRequestKind])
    await untilAllReady(kind);
}
