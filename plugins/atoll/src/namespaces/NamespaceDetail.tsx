import {
  projectKind,
  ProjectNamespace,
  projectNamespaceKind,
  readyCondition,
  roleIn,
} from '@atoll/backstage-plugin-atoll-common';
import { useCaller, useResource } from '../api/queries';
import { Field } from '../forms/Field';
import { Columns, Note, Panel } from '../layout/boxes';
import { Facts, lines } from '../layout/Facts';
import { Status } from '../layout/Status';
import { QuotaMeters } from '../projects/Budget';
import { membersField, quotaFields } from '../projects/projectActions';
import { deleteAction } from '../resources/DeleteDialog';
import { formatMembers, formatPairs } from '../resources/formatting';
import { HistoryPanel } from '../resources/HistoryPanel';
import { confirmAction, editAction } from '../resources/resourceActions';
import { DetailProps, ResourceDetail } from '../resources/ResourceDetail';
import { AtollLink, ResourceLink } from '../resources/ResourceLink';
import { Contents } from './Contents';
import { kubeconfigAction } from './KubeconfigDialog';

const kind = projectNamespaceKind;

const fieldsIn = (project = '') =>
  function useFields({ spec }: Pick<ProjectNamespace, 'spec'>): Field[] {
    const budgets = useResource(projectKind, { name: project }).data?.spec.clusters ?? [];
    return [
      { path: 'spec.description', label: 'Description' },
      {
        path: 'spec.clusters',
        label: 'Clusters',
        description:
          'Taking a cluster out releases the namespace there, so its workloads stay and the team loses access.',
        items: {
          noun: 'cluster',
          blank: {},
          fields: at => [
            {
              path: `${at}.name`,
              label: 'Cluster',
              options: budgets.map(each => each.name),
              isRequired: true,
            },
            ...quotaFields(`${at}.quota`, 'Default', [...budgets, ...spec.clusters]),
          ],
        },
      },
      { path: 'spec.labels', label: 'Labels', type: 'pairs', placeholder: 'cost-centre: shop' },
      {
        path: 'spec.annotations',
        label: 'Annotations',
        type: 'pairs',
        placeholder: 'example.com/contact: shop',
      },
    ];
  };

function actionsOf(namespace: ProjectNamespace, verbs: string[]) {
  const { metadata, spec, status } = namespace;
  const mayEdit = verbs.includes('update');
  const findings = status.clusters?.flatMap(
    each => each.findings?.map(finding => `${each.name}: ${finding}`) ?? [],
  );
  return [
    kubeconfigAction(namespace),
    mayEdit &&
      spec.mode === 'observe' &&
      editAction(
        kind,
        { metadata, spec: { ...spec, mode: 'enforce' as const } },
        {
          label: 'Enforce',
          look: 'primary',
          submitLabel: 'Enforce',
          intro: (
            <>
              Atoll applies the quota, the policy and the team&apos;s roles, and keeps them so.
              <Note>{lines(findings)}</Note>
            </>
          ),
        },
      ),
    verbs.includes('recreate') &&
      readyCondition(namespace)?.reason === 'DeletedOutside' &&
      confirmAction(kind, namespace, 'recreate', {
        label: 'Make it again',
        look: 'primary',
        intro: 'It comes back empty where it was deleted.',
      }),
    mayEdit &&
      editAction(kind, namespace, {
        label: 'Members',
        warnsFirst: true,
        fields: () => [
          membersField(
            'Members of this namespace alone',
            "The project's members keep their roles here, and the higher role counts.",
          ),
        ],
      }),
    mayEdit && editAction(kind, namespace, { label: 'Edit', fields: fieldsIn(metadata.project) }),
    verbs.includes('delete') &&
      deleteAction({
        kind,
        resource: namespace,
        label: 'Delete',
        effect: "The team's access, its quota and its exports end.",
        contents: <Contents namespace={namespace} />,
        release: 'Keep its workloads, and only stop managing it',
      }),
  ];
}

export function NamespaceDetail(props: DetailProps) {
  const { project = '' } = props;
  const caller = useCaller();
  const seesProject = caller && (caller.platformRole ?? roleIn(caller, project));
  const above = (
    <>
      <AtollLink to="projects">Projects</AtollLink> /{' '}
      {seesProject ? <ResourceLink kind="Project" name={project} /> : project}
    </>
  );
  return (
    <ResourceDetail {...props} kind={kind} above={above} actionsOf={actionsOf}>
      {namespace => (
        <>
          <Facts
            facts={{
              Description: namespace.spec.description,
              Labels: formatPairs(namespace.spec.labels, '='),
              Annotations: formatPairs(namespace.spec.annotations, '='),
              'Members of it alone': formatMembers(namespace.spec.members).join(', '),
            }}
          />
          <Columns>
            {namespace.status.clusters?.map(placement => (
              <Panel
                key={placement.name}
                title={`On ${placement.name}`}
                action={
                  <Status tone={placement.ready ? 'good' : 'warning'}>
                    {placement.ready ? 'Ready' : 'Not ready'}
                  </Status>
                }
              >
                <Note>{placement.message}</Note>
                <QuotaMeters placement={placement} />
                <Facts facts={{ 'Enforcing would break': lines(placement.findings) }} />
              </Panel>
            ))}
          </Columns>
          <HistoryPanel kind={kind} resource={namespace} />
        </>
      )}
    </ResourceDetail>
  );
}
