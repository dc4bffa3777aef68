import { waitFor } from '../../lab';

/** Makes a project with one namespace, as its users would. It is on east and west, unless `projectSpec` has clusters. */
export async function createNamespace(demo, project, namespace, projectSpec = {}) {
  const { clusters = [{ name: 'east' }, { name: 'west' }] } = projectSpec;
  const owner = 'group:default/team-shop';
  await apply(demo, 'admin', 'Project', { name: project }, { owner, clusters, ...projectSpec });
  await apply(demo, 'owner', 'ProjectNamespace', { name: namespace, project }, { clusters });
}

/** The owner asks, and the admin approves. */
export async function exportService(demo, project, spec) {
  const name = spec.service;
  await apply(demo, 'owner', 'ExportRequest', { name, project }, { reason: 'To test', ...spec });
  await waitFor('the approval', () =>
    demo.atollctl('admin', ['approve', name, '-p', project, '--wait']),
  );
}

function apply(demo, user, kind, metadata, spec) {
  const document = JSON.stringify({ apiVersion: 'atoll.dev/v1alpha1', kind, metadata, spec });
  return demo.atollctl(user, ['apply', '-f-', '--wait'], document);
}
