import {
  accessRequestKind,
  administers,
  clusterKind,
  clusterSetKind,
  exportRequestKind,
  isApprover,
  projectKind,
  roleIn,
  whyNotAskedAgain,
} from '@atoll/backstage-plugin-atoll-common';
import {
  AtollKindsExtensionPoint,
  losingCluster,
  registerKind,
} from '@atoll/backstage-plugin-atoll-node';
import { serviceKey } from '@atoll/broker';
import { isSame } from '@atoll/kube';
import { MeshConfig } from '../../readMeshConfig';
import { grantsOn } from '../grants/grantsOn';
import { keepDecision } from '../requests/keepDecision';
import { accessCallersView } from '../use/callersViews';
import { accessActions } from './accessActions';
import { accessGrantsOf, settleAccess } from './accessGrants';
import { accessView } from './accessView';
import { admitAccessRequest } from './admitAccessRequest';
import { findOffer } from './findOffer';
import { endAccess, reconcileAccessRequest } from './reconcileAccessRequest';

export function addAccessRequestKind(kinds: AtollKindsExtensionPoint, config: MeshConfig): void {
  kinds.addKind(
    registerKind(accessRequestKind, {
      forbidWrite(caller, { input, previous }) {
        const project = (input ?? previous)?.metadata.project;
        if (administers(caller, project)) return undefined;
        return `Only admins of project "${project}" may ask for its access`;
      },
      alsoReadableBy: (caller, { status }) =>
        Boolean(roleIn(caller, status.serviceProject)) ||
        (Boolean(status.outside?.length) && isApprover(caller, status.approvers)),
      // Those who decide can then read it at once.
      async precheck({ input, previous }, { resources }) {
        const refused = previous && isSame(previous.spec, input.spec) && whyNotAskedAgain(previous);
        if (refused) return { warnings: [refused] };
        const { set, offer } = await findOffer(input.spec, resources);
        if (previous || !offer) return {};
        const { consumers } = offer.grant;
        const outside = input.spec.clusters.filter(each => consumers?.includes(each) === false);
        return {
          verified: { serviceProject: offer.project, outside, approvers: set.spec.approvers },
        };
      },
      admit: admitAccessRequest,
      actions: accessActions(config),
      views: { callers: accessCallersView },
      reconcile: (request, context) => reconcileAccessRequest(request, context, config),
      endAccess,
      async finalize({ metadata }, { resources }) {
        const grants = await accessGrantsOf(metadata, resources);
        if (grants.some(grant => !grant.metadata.deletionTimestamp))
          await resources.atomically(writer => settleAccess(metadata, writer));
        return grants.length ? 'Withdrawing its grant from the broker' : undefined;
      },
    }),
  );
  kinds.addView(clusterSetKind, 'access', accessView);

  kinds.addDependents(projectKind, async ({ metadata: { name: project } }, resources) =>
    (await resources.list(accessRequestKind, { project })).map(({ metadata, spec }) => ({
      effect: `Its request to call ${spec.service} is withdrawn`,
      isRoutine: true,
      detach: writer => writer.delete(accessRequestKind, metadata),
    })),
  );
  kinds.addDependents(clusterKind, async ({ metadata: { name } }, resources) => {
    const requests = await resources.list(accessRequestKind, {
      where: ({ spec }) => spec.clusters.includes(name),
    });
    return requests.map(request => {
      const clusters = request.spec.clusters.filter(each => each !== name);
      const rest = clusters.length ? { ...request.spec, clusters } : undefined;
      const { effect, detach } = losingCluster(accessRequestKind, request, rest);
      return {
        effect,
        detach: writer =>
          keepDecision(accessRequestKind, request.metadata, writer, () => detach(writer)),
      };
    });
  });
  kinds.addDependents(exportRequestKind, async ({ metadata, spec, status }, resources) =>
    (await grantsOn(resources, status.clusterSet ?? '', serviceKey(spec)))
      .filter(grant => grant.spec.accessRequest && grant.spec.request === metadata.name)
      .map(grant => ({
        effect: `Project "${grant.spec.projects?.join()}" loses its access`,
        isRoutine: true,
        detach: async () => {},
      })),
  );
}
