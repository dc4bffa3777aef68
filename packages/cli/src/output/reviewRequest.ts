import {
  AccessRequest,
  accessRequestKind,
  AtollClient,
  BudgetRequest,
  budgetRequestKind,
  BudgetReview,
  describeCaller,
  describeExposedPorts,
  describeProjects,
  dnsNameOf,
  ExportRequest,
  exportRequestKind,
  KindSummary,
  readyCondition,
  ServiceUse,
} from '@atoll/backstage-plugin-atoll-common';
import { messageOf } from '@atoll/kube';
import { formatTable } from './formatTable';

const unknown = (error: unknown) => `not known: ${messageOf(error)}`;

function describeCallers({ grants, uncounted }: ServiceUse): string {
  const callers = grants
    .flatMap(grant => grant.callers)
    .map(each => `${describeCaller(each)}, last at ${each.calledAt}`);
  const rest = uncounted.length ? `calls from ${uncounted.join(', ')} are not counted` : [];
  return [...new Set(callers), rest].flat().join('; ') || 'none so far';
}

async function commonRows(
  hub: AtollClient,
  kind: KindSummary,
  request: ExportRequest | AccessRequest,
) {
  const { metadata, spec, status } = request;
  const callers = await hub
    .view<ServiceUse>(kind, metadata, 'callers')
    .then(use => (use.grants.length ? describeCallers(use) : undefined), unknown);
  return [
    ['Asked until', spec.expiresAt ?? 'revoked'],
    ...(status.grantEndsAt ? [['Grant ends', status.grantEndsAt]] : []),
    ['Asked by', `${metadata.updatedBy}, in generation ${metadata.generation}: ${spec.reason}`],
    ['State', readyCondition(request)?.message ?? 'not known yet'],
    ...(callers ? [['Callers', callers]] : []),
  ];
}

/** What deciding an export request opens to whom, or takes from whom. */
export async function reviewExport(hub: AtollClient, request: ExportRequest): Promise<string> {
  const { metadata, spec, status } = request;
  const dependents = await hub
    .view<{ items: string[] }>(exportRequestKind, metadata, 'dependents')
    .then(({ items }) => items.join(', ') || 'none that the catalog knows', unknown);
  const sources = (status.sources ?? []).map(({ cluster, ports, selector }) => [
    'From',
    `${cluster}: ${describeExposedPorts(ports)}, selector ${JSON.stringify(selector)}`,
  ]);
  return formatTable([
    ['Name', dnsNameOf(spec)],
    ...sources,
    ...(spec.prefer ? [['Prefers', spec.prefer.join(', then ')]] : []),
    ['To', spec.consumers?.join(', ') ?? 'every member of the set'],
    ['Admits', describeProjects(spec.projects)],
    ...(await commonRows(hub, exportRequestKind, request)),
    ['Exposure', status.exposure ?? 'not known yet'],
    ['Dependents', dependents],
  ]);
}

export async function reviewAccess(hub: AtollClient, request: AccessRequest): Promise<string> {
  const { metadata, spec, status } = request;
  return formatTable([
    ['Name', `${spec.service}.svc.clusterset.local`],
    ['Admits', `the pods of ${metadata.project} on ${spec.clusters.join(', ')}`],
    ...(status.outside?.length ? [['New clusters', status.outside.join(', ')]] : []),
    ...(await commonRows(hub, accessRequestKind, request)),
    ...(status.caveats ?? []).map(each => ['Note', each]),
  ]);
}

export async function reviewBudget(
  hub: AtollClient,
  { metadata, spec }: BudgetRequest,
): Promise<string> {
  const { items } = await hub.view<BudgetReview>(budgetRequestKind, metadata, 'review');
  const about = formatTable([
    ['Project', `${metadata.project}${spec.owner ? `, which is new, for ${spec.owner}` : ''}`],
    ['Asked by', `${metadata.updatedBy}, in generation ${metadata.generation}: ${spec.reason}`],
    ...items.flatMap(({ cluster, problem }) =>
      problem ? [[cluster, `does not answer: ${problem}`]] : [],
    ),
  ]);
  const rows = items.flatMap(({ cluster, isNew, lines }) =>
    lines.map(({ key, asked = 'no cap', budget = isNew ? 'none' : 'no cap', ...rest }) =>
      [
        cluster,
        key,
        asked,
        budget,
        rest.allocated,
        rest.used,
        rest.free,
        rest.capacity,
        rest.promised,
      ].map(each => each ?? '-'),
    ),
  );
  const heading = 'CLUSTER KEY ASKED NOW ALLOCATED USED FREE CAPACITY ALL-BUDGETS'.split(' ');
  return `${about}\n\n${formatTable([heading, ...rows])}`;
}
