import {
  clusterKind,
  clusterSetKind,
  DNS_NAME_ANNOTATION,
  exportedServiceKind,
  membersOf,
  PORTS_ANNOTATION,
  projectKind,
  projectNamespaceKind,
  Resource,
  ResourceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { ReactNode } from 'react';
import { MyAccess } from '../access/MyAccess';
import { useResource } from '../api/queries';
import { clusterFacts, clusterNetworkFacts } from '../clusters/clusterFacts';
import { Actions } from '../layout/Actions';
import { Note, Panel } from '../layout/boxes';
import { CopyableText } from '../layout/CopyableText';
import { Facts } from '../layout/Facts';
import { Frame } from '../layout/Frame';
import { Loaded, statusOf } from '../layout/Loaded';
import { kubeconfigAction } from '../namespaces/KubeconfigDialog';
import { setFacts } from '../network/SetDetail';
import { FullestBudget, QuotaMeters } from '../projects/Budget';
import { ReadyState } from '../resources/ReadyState';
import { clusterLinks, ResourceLink } from '../resources/ResourceLink';
import { serviceFacts } from '../services/serviceFacts';
import { useAtollEntity } from './useAtollEntity';

function cardFor<Spec, Status>(
  kind: ResourceKind<Spec, Status>,
  factsOf: (resource: Resource<Spec, Status>) => Record<string, ReactNode>,
) {
  function Card() {
    const { annotations, target } = useAtollEntity();
    const query = useResource(kind, target);
    const dnsName = annotations[DNS_NAME_ANNOTATION];
    const ports = { Ports: annotations[PORTS_ANNOTATION] };
    return (
      <Panel
        title="Atoll"
        action={
          query.isSuccess && (
            <ResourceLink kind={kind.kind} {...target}>
              Open in Atoll
            </ResourceLink>
          )
        }
      >
        {dnsName && <CopyableText isBlock text={dnsName} />}
        {statusOf(query.error) === 403 ? (
          <>
            <Facts facts={ports} />
            <Note>Only people with a role for it see more.</Note>
          </>
        ) : (
          <Loaded query={query}>
            {resource => (
              <Facts
                facts={{
                  State: <ReadyState resource={resource} />,
                  ...ports,
                  ...factsOf(resource),
                }}
              />
            )}
          </Loaded>
        )}
        {dnsName && (
          <MyAccess name={target.name} port={parseInt(ports.Ports ?? '', 10) || undefined} />
        )}
      </Panel>
    );
  }
  return [kind.kind, Card] as const;
}

const CARDS = [
  cardFor(clusterKind, cluster => ({ ...clusterFacts(cluster), ...clusterNetworkFacts(cluster) })),
  cardFor(clusterSetKind, set => ({ Members: clusterLinks(set.spec.clusters), ...setFacts(set) })),
  cardFor(projectKind, project => ({
    Clusters: clusterLinks(project.spec.clusters.map(each => each.name)),
    'Fullest budget': <FullestBudget project={project} />,
    'Pod Security': project.spec.policy?.podSecurity ?? 'baseline',
    Members: membersOf(project).length,
  })),
  cardFor(projectNamespaceKind, namespace => ({
    ...Object.fromEntries(
      namespace.status.clusters?.map(each => [
        `On ${each.name}`,
        <QuotaMeters placement={each} />,
      ]) ?? [],
    ),
    Access: <Actions actions={[kubeconfigAction(namespace)]} />,
  })),
  cardFor(exportedServiceKind, serviceFacts),
];

export function StatusCard() {
  const { kind } = useAtollEntity();
  const Card = CARDS.find(([name]) => name === kind)?.[1];
  return Card ? (
    <Frame>
      <Card />
    </Frame>
  ) : null;
}
