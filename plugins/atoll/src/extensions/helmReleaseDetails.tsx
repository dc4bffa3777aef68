import {
  ExtensionInstall,
  extensionInstallKind,
  extensionKind,
  extensionRolloutKind,
  InstallValues,
  ReleaseSpec,
  Resource,
  ResourceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { useQuery } from '@tanstack/react-query';
import { ReactNode } from 'react';
import merge from 'lodash/merge';
import { stringify } from 'yaml';
import { useHub, useResources, useView } from '../api/queries';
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
import { describeSelector, describeStrategy } from '../resources/rolloutFields';
import { RolloutPanel } from '../resources/RolloutPanel';
import { helmReleaseFields, ROLLOUT_FIELDS, SELECTOR } from './InstallDialog';

const ABOVE = <AtollLink to="extensions">Extensions</AtollLink>;

function helmReleaseActions<Spec extends ReleaseSpec, Status>(
  kind: ResourceKind<Spec, Status>,
  { before, after }: Record<'before' | 'after', Field[]> = { before: [], after: [] },
) {
  function useFields({ spec }: { spec: Spec }) {
    const extension = useResources(extensionKind).data?.find(
      each => each.metadata.name === spec.extension,
    );
    return [...before, ...helmReleaseFields(extension, 'The one that it has'), ...after];
  }
  return (resource: Resource<Spec, Status>, verbs: string[]) => [
    verbs.includes('update') &&
      editAction(kind, resource, {
        label: 'Change',
        fields: useFields,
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

/** After a change has been rolled back. */
function RunningValues({ install: { metadata, status } }: { install: ExtensionInstall }) {
  const hub = useHub();
  const query = useQuery({
    queryKey: [extensionInstallKind.kind, metadata.uid, 'specs'],
    queryFn: () => hub.history(extensionInstallKind, metadata),
  });
  return (
    <Panel title="Values that run">
      <Loaded query={query}>
        {entries => {
          const ran = entries.find(
            ({ after }) => after && after.metadata.generation === status.runningGeneration,
          )?.after as ExtensionInstall | undefined;
          if (!ran) return <Notice>They are no longer in the history.</Notice>;
          return asYaml(merge({}, ran.spec.values, ran.spec.secretValues));
        }}
      </Loaded>
    </Panel>
  );
}

const isRolledBack = ({ status }: ExtensionInstall) =>
  Boolean(status.attempt?.failure && status.lastGood);

function ValuesPanel({ name, title }: { name: string; title: string }) {
  const query = useView<InstallValues>(extensionInstallKind, { name }, 'values');
  return (
    <Panel title={title}>
      <Loaded query={query}>{({ values }) => asYaml(values)}</Loaded>
    </Panel>
  );
}

export function InstallDetail(props: DetailProps) {
  const kind = extensionInstallKind;
  const actionsOf = helmReleaseActions(kind);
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
            {isRolledBack(install) && <RunningValues install={install} />}
            <ValuesPanel
              key={install.metadata.generation}
              name={install.metadata.name}
              title={isRolledBack(install) ? 'Values that failed' : 'Values'}
            />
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
      actionsOf={helmReleaseActions(kind, { before: [SELECTOR], after: ROLLOUT_FIELDS })}
    >
      {rollout => (
        <>
          <Columns>
            <About
              resource={rollout}
              facts={{
                Version: rollout.spec.version ?? rollout.status.pinnedVersion,
                Clusters: describeSelector(rollout.spec.selector),
                Pace: describeStrategy(rollout.spec.strategy),
              }}
            />
            <Panel title="Values">
              {asYaml(
                merge(
                  {},
                  rollout.spec.values,
                  rollout.spec.clusterValues,
                  rollout.spec.secretValues,
                ),
              )}
            </Panel>
          </Columns>
          <RolloutPanel title="Clusters" clusters={rollout.status.clusters} />
          <HistoryPanel kind={kind} resource={rollout} />
        </>
      )}
    </ResourceDetail>
  );
}
