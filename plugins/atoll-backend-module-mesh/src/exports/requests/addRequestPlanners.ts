import {
  exportRequestKind,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { AtollKindsExtensionPoint, inNamespace } from '@atoll/backstage-plugin-atoll-node';
import { syncDrafts } from './syncDrafts';

/** Requests begin as drafts in a namespace, and end with their namespace or project. */
export function addRequestPlanners(kinds: AtollKindsExtensionPoint): void {
  kinds.addPlanner(projectNamespaceKind, {
    reconcile: syncDrafts,

    // Its grants must end before another project can take the name.
    async finalize({ metadata }, { resources }) {
      const requests = await resources.list(exportRequestKind, inNamespace(metadata));
      for (const request of requests) await resources.delete(exportRequestKind, request.metadata);
      return requests.length ? 'Withdrawing its exports' : undefined;
    },
  });

  kinds.addPlanner(projectKind, {
    // Those for the platform's namespaces do not end with one of its own.
    async finalize({ metadata }, { resources }) {
      for (const request of await resources.list(exportRequestKind, { project: metadata.name }))
        await resources.delete(exportRequestKind, request.metadata);
      return undefined;
    },
  });
}
