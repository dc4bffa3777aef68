import { isReady, projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { namespace } from '../../integration/hub/documents';
import { waitFor } from '../../lab';
import { noteWatches, untilCalm } from './measureRest';

/** Kills the portal beside a second replica, and at once asks that one for a namespace. */
export async function measureTakeover(fleet) {
  const heir = await fleet.addReplica();
  await heir.start();
  await untilCalm(heir);
  const untilAllWatched = await noteWatches(fleet);
  const started = Date.now();
  const seconds = () => `${((Date.now() - started) / 1000).toFixed(1)} s`;
  await fleet.portal.kill();
  const name = { project: 'real', name: `after-${started}` };
  await heir.admin.applyAll([namespace(name.project, name.name)]);
  await waitFor('the takeover', () => heir.isLeading());
  const leading = seconds();
  const [ready, watched] = await Promise.all([
    waitFor(
      'the namespace',
      async () => isReady(await heir.admin.get(projectNamespaceKind, name)),
      {
        timeoutMs: 600_000,
      },
    ).then(seconds),
    untilAllWatched().then(seconds),
  ]);
  return {
    'Leader killed, until another leads': leading,
    'Leader killed, until a namespace requested then is ready': ready,
    'Leader killed, until every cluster is watched': watched,
  };
}
