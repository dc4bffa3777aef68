import {
  clusterKind,
  Extension,
  extensionInstallKind,
  extensionKind,
  extensionRolloutKind,
  ReleaseSpec,
} from '@atoll/backstage-plugin-atoll-common';
import { useNames, useResources } from '../api/queries';
import { Field } from '../forms/Field';
import { FormDialog } from '../forms/FormDialog';
import { DialogProps } from '../layout/ActionDialog';
import { selectorField, STRATEGY } from '../resources/rolloutFields';

export const ROLLOUT_FIELDS: Field[] = [
  {
    path: 'spec.clusterValues',
    label: 'Values by cluster',
    type: 'yaml',
    placeholder: "host: '{name}.{labels.region}.example.com'",
    description:
      "In their texts, {name}, {labels.KEY}, {podCidr} and {serviceCidr} become each cluster's own. Put such a text in quotes.",
  },
  ...STRATEGY,
];

export const SELECTOR = selectorField('With none, it goes to every cluster that it suits.');

export const helmReleaseFields = (extension: Extension | undefined, unpinned: string): Field[] => [
  {
    path: 'spec.version',
    label: 'Version',
    placeholder: unpinned,
    options: extension?.spec.versions.map(({ version, kubernetes }) => ({
      id: version,
      label: kubernetes ? `${version}, for Kubernetes ${kubernetes}` : version,
    })),
  },
  { path: 'spec.values', label: 'Values', type: 'yaml' },
  {
    path: 'spec.secretValues',
    label: 'Secret values',
    type: 'yaml',
    description:
      'They are stored encrypted, shown only as references, and win over the values above.',
  },
  {
    path: 'spec.managedElsewhere',
    label: 'Managed elsewhere',
    type: 'switch',
    description: 'Another tool installs it. Atoll gives the values, and only watches.',
  },
];

interface Draft {
  byLabel?: string;
  metadata?: { name?: string };
  spec: Partial<ReleaseSpec> & {
    cluster?: string;
    selector?: object;
    strategy?: object;
    clusterValues?: object;
  };
}

/** On one cluster, or as a rollout to all with certain labels. */
export function InstallDialog({
  extension,
  cluster,
  onClose,
}: DialogProps & { extension?: string; cluster?: string }) {
  const catalog = useResources(extensionKind).data ?? [];
  const clusters = useNames(clusterKind);
  const initial: Draft = { spec: { extension, cluster, namespace: extension } };
  return (
    <FormDialog
      title={['Install', extension ?? 'an extension', cluster && `on ${cluster}`]
        .filter(Boolean)
        .join(' ')}
      initial={initial}
      fields={({ byLabel, spec }) => [
        !extension && {
          path: 'spec.extension',
          label: 'Extension',
          isRequired: true,
          options: catalog.flatMap(({ metadata, spec }) =>
            spec.installedFor ? [] : metadata.name,
          ),
        },
        !cluster && {
          path: 'byLabel',
          label: 'Where',
          placeholder: 'On one cluster',
          options: [{ id: 'yes', label: 'On every cluster with certain labels, now and later' }],
        },
        !cluster &&
          !byLabel && {
            path: 'spec.cluster',
            label: 'Cluster',
            isRequired: true,
            options: clusters,
          },
        Boolean(byLabel) && {
          path: 'metadata.name',
          label: 'Name of the rollout',
          placeholder: spec.extension,
        },
        Boolean(byLabel) && SELECTOR,
        { path: 'spec.namespace', label: 'Namespace', isRequired: true },
        ...helmReleaseFields(
          catalog.find(each => each.metadata.name === spec.extension),
          'The newest that suits',
        ),
        ...(byLabel ? ROLLOUT_FIELDS : []),
      ]}
      submitLabel="Install"
      submit={async (
        {
          byLabel,
          metadata,
          spec: { cluster: target, selector = {}, strategy, clusterValues, ...helmRelease },
        },
        hub,
      ) =>
        byLabel
          ? hub.create(extensionRolloutKind, {
              metadata: { name: metadata?.name ?? helmRelease.extension },
              spec: { ...helmRelease, selector, strategy, clusterValues },
            })
          : hub.create(extensionInstallKind, {
              metadata: { name: `${helmRelease.extension}.${target}` },
              spec: { ...helmRelease, cluster: target },
            })
      }
      onClose={onClose}
    />
  );
}
