import { accessRequestKind, exportRequestKind } from '@atoll/backstage-plugin-atoll-common';
import { accessRequest, exportRequest, namespace, project } from '../../integration/hub/documents';
import { untilReady, waitFor } from '../../lab';
import { TestPod } from '../mesh/TestPod';

/** Each team's one admin, who has no role in `wires`. */
const ADMINS = { billing: 'outsider', ads: 'developer' };

/**
 * Lets only `wires` call its export `echo`, and makes the projects `billing` and `ads`, each with a pod on
 * `east`'s worker. The set must be `exports-only`, with approvals.
 */
export async function openTeams({ demo, mesh }, { waits = true } = {}) {
  const { hub, east } = mesh;
  const apply = (user, ...documents) =>
    demo.atollctl(
      user,
      ['apply', '-f-', '--wait'],
      documents.map(each => JSON.stringify(each)).join('\n---\n'),
    );
  const teams = {
    wires: mesh.podOn('east-worker-1'),
    podOf: (name, options, node = 'east-worker-1') =>
      TestPod.start(east, node, { namespace: name, serves: false, ...options }),
    ask: name =>
      apply(
        ADMINS[name],
        accessRequest(name, 'echo-wires', { service: 'echo.wires', clusters: ['east'] }),
      ),
    decide: (verb, name) => demo.atollctl('owner', [verb, 'accessrequest/echo-wires', '-p', name]),
    async admit(name) {
      await teams.ask(name);
      await teams.decide('approve', name);
    },
    async close() {
      for (const kind of [accessRequestKind, exportRequestKind]) {
        const own = async () =>
          (await hub.list(kind)).filter(each => each.metadata.name.startsWith('echo'));
        for (const { metadata } of await own()) await hub.delete(kind, metadata);
        await waitFor('the requests to go', async () => !(await own()).length);
      }
    },
  };

  for (const [name, user] of Object.entries(ADMINS))
    await apply(
      'admin',
      project(name, { owner: `user:default/${user}`, members: [] }),
      namespace(name, name),
    );
  const echo = { name: 'echo', project: 'wires' };
  const spec = { namespace: 'wires', clusters: ['west'], projects: ['wires'] };
  await (await demo.portal.client('owner')).applyAll([exportRequest('wires', 'echo', spec)]);
  await waitFor('the approval', () => demo.atollctl('admin', ['approve', 'echo', '-p', 'wires']));
  [teams.billing, teams.ads] = await Promise.all(
    Object.keys(ADMINS).map(name => teams.podOf(name)),
  );
  if (waits) await untilReady(hub, exportRequestKind, echo);
  return teams;
}
