import {
  administers,
  exportGrantKind,
  exportRequestKind,
  isApprover,
  isDraft,
  projectNamespaceKind,
  refuse,
} from '@atoll/backstage-plugin-atoll-common';
import { AtollKindsExtensionPoint, registerKind } from '@atoll/backstage-plugin-atoll-node';
import { CatalogService } from '@backstage/plugin-catalog-node';
import { GovernanceConfig } from '../readGovernanceConfig';
import { admitExportRequest } from './admitExportRequest';
import { checkNamespaces } from './checkNamespaces';
import { decisionActions } from './decisionActions';
import { dependentsView } from './dependentsView';
import { grantsOf } from './grants';
import { reconcileExportRequest } from './reconcileExportRequest';

export function addExportRequestKind(
  kinds: AtollKindsExtensionPoint,
  config: GovernanceConfig,
  catalog: CatalogService,
): void {
  kinds.addKind(
    registerKind(exportRequestKind, {
      forbidWrite(caller, { input, previous }) {
        const project = (input ?? previous)?.metadata.project;
        if (administers(caller, project)) return undefined;
        return `Only admins of project "${project}" may request its exports`;
      },
      alsoReadableBy: (caller, request) =>
        !isDraft(request) && isApprover(caller, request.status.approvers),
      isPlaceholder: isDraft,
      precheck: ({ input }, context) => checkNamespaces(input, context).then(() => ({})),
      views: { dependents: dependentsView(catalog) },
      admit: admitExportRequest,
      actions: decisionActions,
      reconcile: (request, context) => reconcileExportRequest(request, context, config),
      async finalize(request, { resources }) {
        const grants = await grantsOf(request, resources);
        for (const grant of grants) await resources.delete(exportGrantKind, grant.metadata);
        return grants.length ? 'Withdrawing its grant from the broker' : undefined;
      },
    }),
  );

  kinds.addAdmissionCheck(
    projectNamespaceKind,
    async ({ input: { metadata, spec } }, resources) => {
      for (const request of await resources.list(exportRequestKind, {
        project: metadata.project,
      })) {
        if (request.spec.namespace !== metadata.name || isDraft(request)) continue;
        if (spec.mode === 'observe')
          refuse('spec.mode', `request "${request.metadata.name}" exports from it`);
        const dropped = request.spec.clusters.find(at => !spec.clusters.some(c => c.name === at));
        if (dropped) {
          refuse(
            'spec.clusters',
            `request "${request.metadata.name}" still exports from ${dropped}`,
          );
        }
      }
    },
  );
}
