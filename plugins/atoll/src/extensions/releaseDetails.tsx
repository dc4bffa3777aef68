import {
  extensionInstallKind,
  extensionKind,
  extensionRolloutKind,
  InstallValues,
  ReleaseSpec,
  Resource,
  ResourceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { ReactNode } from 'react';
import { stringify } from 'yaml';
import { useResources, useView } from '../api/queries';
import { Field } from '../forms/Field';
import { Columns, Notice, Panel } from '../layout/boxes';
import { CopyableText } from '../layout/CopyableText';
import { Facts } from '../layout/Facts';
import { Loaded } from '../layout/Loaded';
import { deleteAction } from '../resources/DeleteDialog';
import { HistoryPanel } from '../resources/HistoryPanel';
import { confirmAction, editAction } from '../resources/resourceActions';
import { DetailProps, ResourceDetail } from '../resources/ResourceDetail';
import { AtollLink, ResourceLink } from '../resources/ResourceLink';
import { RolloutPanel } from '../resources/RolloutPanel';
import { releaseFields, SELECTOR } from './InstallDialog';

const ABOVE = <AtollLink to="extensions">Extensions</AtollLink>;

function useReleaseActions<Spec extends ReleaseSpec, Status>(
  kind: ResourceKind<Spec, Status>,
  more: Field[] = [],
) {
  const catalog = useResources(extensionKind).data;
  return (resource: Resource<Spec, Status>, verbs: string[]) => [
    verbs.includes('update') &&
      editAction(kind, resource, {
        label: 'Change',
        fields: ({ spec }) => [
          ...more,
          ...releaseFields(
            catalog?.find(each => each.metadata.name === spec.extension),
            'The one that it has',
          ),
        ],
      }),
    verbs.includes('delete') &&
      deleteAction({
        kind,
        resource,
        label: 'Uninstall',
        effect: 'Helm removes the chart, and what it made.',
        release: 'Leave it installed, and only stop managing it',
      }),
  ];
}

function About({
  resource: { metadata, spec },
  facts,
}: {
  resource: Resource<ReleaseSpec>;
  facts: Record<string, ReactNode>;
}) {
  return (
    <Panel title="About">
      <Facts
        facts={{
          Extension: spec.extension,
          Namespace: spec.namespace,
          ...facts,
          'Kept for': metadata.managedBy,
          'Installed by': spec.managedElsewhere ? 'Another tool' : 'Atoll',
        }}
      />
    </Panel>
  );
}

const asYaml = (values: object) =>
  Object.keys(values).length ? (
    <CopyableText isBlock text={stringify(values)} />
  ) : (
    <Notice>It has the chart&apos;s defaults.</Notice>
  );

function ValuesPanel({ name }: { name: string }) {
  const query = useView<InstallValues>(extensionInstallKind, { name }, 'values');
  return (
    <Panel title="Values">
      <Loaded query={query}>{({ values }) => asYaml(values)}</Loaded>
    </Panel>
  );
}

export function InstallDetail(props: DetailProps) {
  const kind = extensionInstallKind;
  const actionsOf = useReleaseActions(kind);
  return (
    <ResourceDetail
      {...props}
      kind={kind}
      above={ABOVE}
      titleOf={({ spec }) => `${spec.extension} on ${spec.cluster}`}
      actionsOf={(install, verbs) => [
        verbs.includes('retry') &&
          Boolean(install.status.attempt?.failure ?? install.status.handRevision) &&
          confirmAction(kind, install, 'retry', {
            label: 'Retry',
            look: 'primary',
            intro: 'Atoll runs Helm again, to bring the release in line with the spec.',
          }),
        ...actionsOf(install, verbs),
      ]}
    >
      {install => (
        <>
          <Columns>
            <About
              resource={install}
              facts={{
                Cluster: <ResourceLink kind="Cluster" name={install.spec.cluster} />,
                Version: install.status.release?.chartVersion ?? install.spec.version,
                'For Kubernetes': install.status.kubernetes,
              }}
            />
            <ValuesPanel key={install.metadata.generation} name={install.metadata.name} />
          </Columns>
          <HistoryPanel kind={kind} resource={install} />
        </>
      )}
    </ResourceDetail>
  );
}

export function RolloutDetail(props: DetailProps) {
  const kind = extensionRolloutKind;
  return (
    <ResourceDetail
      {...props}
      kind={kind}
      above={ABOVE}
      actionsOf={useReleaseActions(kind, [SELECTOR])}
    >
      {rollout => (
        <>
          <Columns>
            <About
              resource={rollout}
              facts={{
                Version: rollout.spec.version ?? rollout.status.pinnedVersion,
                Selector: <code>{stringify(rollout.spec.selector)}</code>,
              }}
            />
            <Panel title="Values">
              {asYaml({ ...rollout.spec.values, ...rollout.spec.secretValues })}
            </Panel>
          </Columns>
          <RolloutPanel title="Clusters" clusters={rollout.status.clusters} />
          <HistoryPanel kind={kind} resource={rollout} />
        </>
      )}
    </ResourceDetail>
  );
}
