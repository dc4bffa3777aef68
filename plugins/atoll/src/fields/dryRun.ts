import {
  accessRequestKind,
  AtollClient,
  defaultAccessName,
  exportRequestKind,
  ImportCandidates,
  KindSummary,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';

/** The fields of Atoll's own templates. */
export type Answers = Partial<
  Record<
    'project' | 'name' | 'namespace' | 'service' | 'owner' | 'reason' | 'mode' | 'expiresAt',
    string
  > &
    Record<
      'cpu' | 'memory' | 'pods' | 'namespaceCpu' | 'namespaceMemory' | 'namespacePods',
      Amount
    > &
    Record<'clusters' | 'consumers' | 'projects', string[]> &
    Record<'labels' | 'annotations', object>
>;
type Amount = string | number;
type Draft = [KindSummary, metadata: object, spec: object] | false | '' | 0 | undefined;

const quotaOf = (cpu?: Amount, memory?: Amount, pods?: Amount) => ({
  'requests.cpu': cpu,
  'requests.memory': memory,
  pods,
});
const unlessEmpty = (names?: string[]) => (names?.length ? names : undefined);

/** What each template's action would write, once the answers are enough for that. */
const DRAFTS: Record<
  string,
  ((answers: Answers, hub: AtollClient) => Draft | Promise<Draft>) | undefined
> = {
  async namespace({ project, name, clusters, labels, annotations, cpu, memory, pods }, hub) {
    if (!project || !name) return undefined;
    const names =
      unlessEmpty(clusters) ??
      (await hub.get(projectKind, { name: project })).spec.clusters.map(each => each.name);
    const quota = quotaOf(cpu, memory, pods);
    return [
      projectNamespaceKind,
      { name, project },
      { labels, annotations, clusters: names.map(each => ({ name: each, quota })) },
    ];
  },
  async import({ project, name, mode, cpu, memory, pods }, hub) {
    if (!project || !name) return undefined;
    const { items } = await hub.view<ImportCandidates>(
      projectKind,
      { name: project },
      'candidates',
    );
    const quota = quotaOf(cpu, memory, pods);
    const clusters = items
      .find(each => each.name === name)
      ?.clusters.map(each => ({ name: each, quota, import: true }));
    return clusters && [projectNamespaceKind, { name, project }, { mode, clusters }];
  },
  project({ name, owner, clusters, cpu, memory, pods, ...rest }) {
    const quota = quotaOf(cpu, memory, pods);
    const namespaceDefault = quotaOf(rest.namespaceCpu, rest.namespaceMemory, rest.namespacePods);
    const placed = clusters?.map(each => ({ name: each, quota, namespaceDefault }));
    return name && owner && placed?.length && [projectKind, { name }, { owner, clusters: placed }];
  },
  export({ project, name, namespace, service, clusters, reason, expiresAt, ...rest }) {
    const [consumers, projects] = [rest.consumers, rest.projects].map(unlessEmpty);
    const spec = { namespace, service, clusters, consumers, projects, reason, expiresAt };
    return (
      project &&
      namespace &&
      service &&
      clusters?.length &&
      reason && [exportRequestKind, { name: name ?? service, project }, spec]
    );
  },
  access({ project, service, clusters, reason, expiresAt }) {
    const metadata = { name: defaultAccessName(service ?? ''), project };
    return (
      project &&
      service &&
      clusters?.length &&
      reason && [accessRequestKind, metadata, { service, clusters, reason, expiresAt }]
    );
  },
};

/** Throws what the hub would refuse the template's task with, and else gives its warnings. */
export async function dryRun(
  template: string,
  answers: Answers,
  hub: AtollClient,
): Promise<string[]> {
  const draft = await DRAFTS[template]?.(answers, hub);
  if (!draft) return [];
  const [kind, metadata, spec] = draft;
  return (await hub.create(kind, { metadata, spec }, { dryRun: true })).warnings ?? [];
}
