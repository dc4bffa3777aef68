import {
  budgetRequestKind,
  membersOf,
  pageOf,
  Project,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { useCaller, useMayCreate, usePage } from '../api/queries';
import { askAction } from '../budgets/AskDialog';
import { HistoryOfAll } from '../history/HistoryOfAll';
import { Actions } from '../layout/Actions';
import { Columns, Note, Panel } from '../layout/boxes';
import { Facts, lines } from '../layout/Facts';
import { NamespacesPanel } from '../namespaces/NamespacesPanel';
import { deleteAction } from '../resources/DeleteDialog';
import { formatMembers, formatPairs, shortRef } from '../resources/formatting';
import { DetailProps, ResourceDetail } from '../resources/ResourceDetail';
import { AtollLink, ResourceLink } from '../resources/ResourceLink';
import { PagedTable } from '../tables/PagedTable';
import { BudgetMeters } from './Budget';
import { editBudget, editMembers, editPolicy, ROLES_IN_WORDS } from './projectActions';

interface PartProps {
  project: Project;
  mayEdit: boolean;
}

function BudgetPanel({ project, mayEdit }: PartProps) {
  const {
    metadata,
    status: { clusters = [] },
  } = project;
  const mayAsk = useMayCreate(budgetRequestKind, metadata.name) && !mayEdit;
  const asking = {
    project: metadata.name,
    clusters: project.spec.clusters.slice(0, 1).map(({ name, quota }) => ({ name, quota })),
  };
  const waiting = usePage(budgetRequestKind, { project: metadata.name, filter: ['phase=Pending'] })
    .data?.items;
  return (
    <Panel
      title="Budget"
      action={
        <Actions
          actions={[mayEdit && editBudget(project), mayAsk && askAction('Ask for more', asking)]}
        />
      }
    >
      <Note>The solid part of a bar is in use, and the faint part is allocated to namespaces.</Note>
      {waiting?.map(request => (
        <div key={request.metadata.uid}>
          <ResourceLink kind={request.kind} {...request.metadata}>
            A request for more
          </ResourceLink>{' '}
          waits for a platform admin: {request.spec.reason}
        </div>
      ))}
      <PagedTable<(typeof clusters)[number]>
        what="budgets"
        queryKey={['budgets', metadata.uid, clusters]}
        read={async query => pageOf(clusters, ({ name }) => ({ name }), query)}
        keyOf={({ name }) => name}
        pageSize={10}
        columns={[
          {
            label: 'Cluster',
            sort: 'name',
            cell: ({ name }) => <ResourceLink kind="Cluster" name={name} />,
          },
          {
            label: 'Used and allocated',
            width: 4,
            cell: cluster => <BudgetMeters cluster={cluster} />,
          },
        ]}
        empty="It is on no cluster yet."
      />
    </Panel>
  );
}

function MembersPanel({ project, mayEdit }: PartProps) {
  const special = usePage(projectNamespaceKind, {
    project: project.metadata.name,
    filter: ['ownMembers=yes'],
  }).data?.items;
  const members = membersOf(project).map((member, index) => ({
    ...member,
    isOwner: index ? undefined : 'owner',
  }));
  return (
    <Panel title="Members" action={<Actions actions={[mayEdit && editMembers(project)]} />}>
      <Note>{ROLES_IN_WORDS}</Note>
      <PagedTable<(typeof members)[number]>
        what="members"
        queryKey={['members', project.metadata.uid, project.metadata.generation]}
        read={async query => pageOf(members, member => member, query)}
        keyOf={({ ref, isOwner }) => `${ref} ${isOwner}`}
        pageSize={10}
        columns={[
          {
            label: 'Member',
            sort: 'ref',
            width: 2,
            cell: ({ ref }) => (
              <>
                {shortRef(ref)}
                <Note>{ref.split(':')[0]}</Note>
              </>
            ),
          },
          {
            label: 'Role',
            sort: 'role',
            cell: ({ role, isOwner }) => (
              <>
                {role}
                <Note>{isOwner}</Note>
              </>
            ),
          },
        ]}
        empty="It has no members."
      />
      {special?.map(({ kind, metadata, spec }) => (
        <Note key={metadata.uid}>
          In <ResourceLink kind={kind} {...metadata} /> alone:{' '}
          {formatMembers(spec.members).join(', ')}
        </Note>
      ))}
    </Panel>
  );
}

function PolicyPanel({ project, mayEdit }: PartProps) {
  const {
    podSecurity = 'baseline',
    networkIsolation,
    maxNamespaces,
    containerDefaults,
    labels,
    annotations,
    objects,
  } = project.spec.policy ?? {};
  return (
    <Panel title="Policy" action={<Actions actions={[mayEdit && editPolicy(project)]} />}>
      <Facts
        facts={{
          'Pod Security': podSecurity,
          'Network isolation': networkIsolation ? 'On' : 'Off',
          Namespaces: maxNamespaces === undefined ? 'Any number' : `At most ${maxNamespaces}`,
          'Default requests': formatPairs(containerDefaults?.requests),
          'Default limits': formatPairs(containerDefaults?.limits),
          'Namespace labels': formatPairs(labels, '='),
          'Namespace annotations': formatPairs(annotations, '='),
          'In every namespace': lines(objects?.map(each => `${each.kind} ${each.metadata.name}`)),
        }}
      />
    </Panel>
  );
}

const actionsOf = (resource: Project, verbs: string[]) => [
  verbs.includes('delete') &&
    deleteAction({
      kind: projectKind,
      resource,
      label: 'Delete',
      effect: 'Its namespaces are released, and their workloads go on running.',
    }),
];

export function ProjectDetail(props: DetailProps) {
  const isPlatformAdmin = useCaller()?.platformRole === 'admin';
  return (
    <ResourceDetail
      {...props}
      kind={projectKind}
      above={<AtollLink to="projects">Projects</AtollLink>}
      actionsOf={actionsOf}
    >
      {(project, verbs) => (
        <>
          {project.spec.description && <div>{project.spec.description}</div>}
          <BudgetPanel project={project} mayEdit={isPlatformAdmin && verbs.includes('update')} />
          <NamespacesPanel project={project.metadata.name} />
          <Columns>
            <MembersPanel project={project} mayEdit={verbs.includes('update')} />
            <PolicyPanel project={project} mayEdit={isPlatformAdmin && verbs.includes('update')} />
          </Columns>
          <HistoryOfAll project={project.metadata.name} />
        </>
      )}
    </ResourceDetail>
  );
}
