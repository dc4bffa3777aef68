import {
  AccessRequest,
  accessRequestKind,
  defaultAccessName,
  ProjectAccess,
  projectKind,
} from '@atoll/backstage-plugin-atoll-common';
import { useResource } from '../api/queries';
import { FormDialog } from '../forms/FormDialog';
import { DialogProps } from '../layout/ActionDialog';

const REASON_AND_END = [
  {
    path: 'spec.reason',
    label: 'Reason',
    isRequired: true,
    description: "The service's owners read this.",
  },
  {
    path: 'spec.expiresAt',
    label: 'Ends',
    placeholder: 'When it is revoked',
    description: 'Such as 2030-01-31T12:00:00Z.',
  },
];

const clustersField = (options: string[]) => ({
  ...{ path: 'spec.clusters', label: 'Call from', type: 'several' as const },
  options,
});

/** Asks for one project. If that has a request already, this changes it, and keeps its clusters. */
export function RequestAccessDialog({
  service,
  rows,
  onClose,
}: DialogProps & { service: string; rows: ProjectAccess[] }) {
  const [{ project, request: name } = {}] = rows;
  const clusters = rows.filter(each => each.state !== 'Admitted').map(each => each.cluster);
  return (
    <FormDialog
      title={`Ask to call ${service}`}
      initial={{ spec: { service, clusters: clusters.length === 1 ? clusters : [] } }}
      fields={() => [clustersField(clusters), ...REASON_AND_END]}
      submitLabel="Request access"
      submit={async ({ spec }, hub) => {
        if (!name)
          return hub.create(accessRequestKind, {
            metadata: { project, name: defaultAccessName(service) },
            spec,
          });
        const {
          metadata,
          spec: before,
          status,
        } = await hub.get(accessRequestKind, { project, name });
        const all = [...new Set([...(status.admitted ?? []), ...spec.clusters])];
        const ends = status.admitted?.length ? before.expiresAt : undefined;
        return hub.apply(accessRequestKind, {
          metadata,
          spec: { expiresAt: ends, ...spec, clusters: all },
        });
      }}
      onClose={onClose}
    >
      For the pods of project {project}. The service&apos;s owners decide.
    </FormDialog>
  );
}

export function ChangeAccessDialog({
  request: { metadata, spec },
  onClose,
}: DialogProps & { request: AccessRequest }) {
  const own = useResource(projectKind, { name: metadata.project ?? '' }).data?.spec.clusters;
  return (
    <FormDialog
      title={`Ask to call ${spec.service}`}
      initial={{ spec }}
      fields={() => [
        clustersField(own?.map(each => each.name) ?? spec.clusters),
        ...REASON_AND_END,
      ]}
      submitLabel="Submit"
      submit={(changed, hub) => hub.apply(accessRequestKind, { metadata, ...changed })}
      onClose={onClose}
    />
  );
}
