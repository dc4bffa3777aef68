import {
  administers,
  clusterSetKind,
  exportGrantKind,
  exportRequestKind,
  isApprover,
  isDraft,
  projectNamespaceKind,
  whyNotAskedAgain,
} from '@atoll/backstage-plugin-atoll-common';
import { AtollKindsExtensionPoint, registerKind, setOf } from '@atoll/backstage-plugin-atoll-node';
import { isSame, multiClusterTypes } from '@atoll/kube';
import { CatalogService } from '@backstage/plugin-catalog-node';
import { compact } from 'lodash';
import { MeshConfig } from '../../readMeshConfig';
import { exportCallersView } from '../use/callersViews';
import { addRequestPlanners } from './addRequestPlanners';
import { addRequestRules } from './addRequestRules';
import { admitExportRequest } from './admitExportRequest';
import { checkNamespaces } from './checkNamespaces';
import { decisionActions } from './decisionActions';
import { dependentsView } from './dependentsView';
import { deleteExportTask, endExportAccess } from './endExportAccess';
import { grantInForce, grantsOf } from './grants';
import { isPlatformExport } from './platformExports';
import { awaitedUpgrade, describeNarrowing } from './projectLimits';
import { checkEndpoints } from './readSources';
import { reconcileExportRequest } from './reconcileExportRequest';

export function addExportRequestKind(
  kinds: AtollKindsExtensionPoint,
  config: MeshConfig,
  catalog: CatalogService,
): void {
  kinds.addTask(deleteExportTask);
  kinds.addKind(
    registerKind(exportRequestKind, {
      forbidWrite(caller, { input, previous }) {
        const project = (input ?? previous)?.metadata.project;
        if (input && isPlatformExport(input, config))
          return `Only platform admins may request an export from ${input.spec.namespace}`;
        if (administers(caller, project)) return undefined;
        return `Only admins of project "${project}" may request its exports`;
      },
      alsoReadableBy: (caller, request) =>
        !isDraft(request) && isApprover(caller, request.status.approvers),

      isOnlyReleased: request => isPlatformExport(request, config),
      async precheck({ input, previous }, context) {
        const { namespace: name, clusters } = input.spec;
        const { project } = input.metadata;
        await checkNamespaces(input, context);
        const namespace = await context.resources.get(projectNamespaceKind, { name, project });
        // Someone else's Service is not described, and asking for less is never refused.
        const isOwn = (at: string) =>
          isPlatformExport(input, config) ||
          namespace?.status.clusters?.some(each => each.name === at && each.held);
        const added = clusters.filter(at => isOwn(at) && !previous?.spec.clusters.includes(at));
        const missing = await checkEndpoints({ ...input.spec, clusters: added }, context);
        const set = input.spec.projects && (await setOf(context.resources, clusters[0] ?? ''));
        const involved = [...clusters, ...(input.spec.consumers ?? set?.spec.clusters ?? [])];
        const upgrade =
          set && (await awaitedUpgrade(set.metadata.name, involved, context.resources));
        const refused = previous && isSame(previous.spec, input.spec) && whyNotAskedAgain(previous);
        const grant = previous && (await grantInForce(previous, context.resources));
        const warnings = [
          ...missing,
          refused,
          upgrade?.message,
          grant && describeNarrowing(grant.spec, input.spec),
        ];
        return { warnings: compact(warnings) };
      },
      // An open set has no grants, so there the ServiceExport is all that shows.
      revokedWithout: {
        type: multiClusterTypes.serviceExport,
        async placesOf({ spec, status }, resources) {
          const set = await resources.get(clusterSetKind, { name: status.clusterSet ?? '' });
          if (set?.spec.exports !== 'open' || status.phase !== 'Approved') return [];
          return spec.clusters.map(cluster => ({
            cluster,
            namespace: spec.namespace,
            name: spec.service,
          }));
        },
        revoke({ metadata }, resources) {
          const decision = {
            ...{ verdict: 'Revoked' as const, generation: metadata.generation, by: 'atoll' },
            at: new Date().toISOString(),
            comment: 'Its export had ended before the database was restored',
          };
          return resources.patchStatus(exportRequestKind, metadata, { phase: 'Revoked', decision });
        },
      },
      views: { dependents: dependentsView(catalog), callers: exportCallersView },
      admit: (write, resources) => admitExportRequest(write, resources, config),
      actions: decisionActions,
      reconcile: (request, context) => reconcileExportRequest(request, context, config),
      endAccess: endExportAccess,
      async finalize(request, { resources }) {
        const grants = await grantsOf(request, resources);
        for (const grant of grants) await resources.delete(exportGrantKind, grant.metadata);
        return grants.length ? 'Withdrawing its grant from the broker' : undefined;
      },
    }),
  );

  addRequestRules(kinds);
  addRequestPlanners(kinds);
}
