import {
  administers,
  exportGrantKind,
  exportRequestKind,
  projectNamespaceKind,
  refuse,
} from '@atoll/backstage-plugin-atoll-common';
import { AtollKindsExtensionPoint, registerKind } from '@atoll/backstage-plugin-atoll-node';
import { admitExportRequest } from './admitExportRequest';
import { decisionActions } from './decisionActions';
import { grantsOf } from './grantsOf';
import { reconcileExportRequest } from './reconcileExportRequest';

export function addExportRequestKind(kinds: AtollKindsExtensionPoint): void {
  kinds.addKind(
    registerKind(exportRequestKind, {
      forbidWrite(caller, { input, previous }) {
        const project = (input ?? previous)?.metadata.project;
        if (administers(caller, project)) return undefined;
        return `Only admins of project "${project}" may request its exports`;
      },
      admit: admitExportRequest,
      actions: decisionActions,
      reconcile: reconcileExportRequest,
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
        if (request.spec.namespace !== metadata.name) continue;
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
