import {
  projectKind,
  ProjectNamespace,
  projectNamespaceKind,
  readyCondition,
} from '@atoll/backstage-plugin-atoll-common';
import { useResource } from '../api/queries';
import { Columns, Note, Panel } from '../layout/boxes';
import { Facts, lines } from '../layout/Facts';
import { Status } from '../layout/Status';
import { QuotaMeters } from '../projects/Budget';
import { quotaFields } from '../projects/projectActions';
import { deleteAction } from '../resources/DeleteDialog';
import { formatPairs } from '../resources/formatting';
import { HistoryPanel } from '../resources/HistoryPanel';
import { confirmAction, editAction } from '../resources/resourceActions';
import { DetailProps, ResourceDetail } from '../resources/ResourceDetail';
import { AtollLink, ResourceLink } from '../resources/ResourceLink';
import { kubeconfigAction } from './KubeconfigDialog';

const kind = projectNamespaceKind;

function actionsOf(namespace: ProjectNamespace, verbs: string[], clusters: string[]) {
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
        label: 'Edit',
        fields: () => [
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
                { path: `${at}.name`, label: 'Cluster', options: clusters, isRequired: true },
                ...quotaFields(`${at}.quota`, 'Default'),
              ],
            },
          },
          { path: 'spec.labels', label: 'Labels', type: 'yaml', placeholder: 'cost-centre: shop' },
        ],
      }),
    verbs.includes('delete') &&
      deleteAction({
        kind,
        resource: namespace,
        label: 'Delete',
        effect: "The team's access, its quota and its exports end.",
        release: 'Keep its workloads, and only stop managing it',
      }),
  ];
}

export function NamespaceDetail(props: DetailProps) {
  const { project = '' } = props;
  const clusters =
    useResource(projectKind, { name: project }).data?.spec.clusters.map(each => each.name) ?? [];
  const above = (
    <>
      <AtollLink to="projects">Projects</AtollLink> / <ResourceLink kind="Project" name={project} />
    </>
  );
  return (
    <ResourceDetail
      {...props}
      kind={kind}
      above={above}
      actionsOf={(namespace, verbs) => actionsOf(namespace, verbs, clusters)}
    >
      {namespace => (
        <>
          <Facts
            facts={{
              Description: namespace.spec.description,
              Labels: formatPairs(namespace.spec.labels, '='),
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
