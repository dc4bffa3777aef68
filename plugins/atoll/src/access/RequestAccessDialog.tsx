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
import { askAgain } from '../requests/askAgain';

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
  ...{ path: 'spec.clusters', label: 'Call from', type: 'several' as const, isRequired: true },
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
      initial={{ spec: { service, clusters } }}
      fields={() => [clustersField(clusters), ...REASON_AND_END]}
      submitLabel="Request access"
      submit={async ({ spec }, hub) => {
        if (!name)
          return hub.create(accessRequestKind, {
            metadata: { project, name: defaultAccessName(service) },
            spec,
          });
        const request = await hub.get(accessRequestKind, { project, name });
        const { spec: before, status } = request;
        const all = [...new Set([...(status.admitted ?? []), ...spec.clusters])];
        const ends = status.admitted?.length ? before.expiresAt : undefined;
        return askAgain(hub, accessRequestKind, request, {
          expiresAt: ends,
          ...spec,
          clusters: all,
        });
      }}
      onClose={onClose}
    >
      For the pods of project {project}. The service&apos;s owners decide.
    </FormDialog>
  );
}

export function ChangeAccessDialog({ request, onClose }: DialogProps & { request: AccessRequest }) {
  const { metadata, spec } = request;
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
      submit={(changed, hub) => askAgain(hub, accessRequestKind, request, changed.spec)}
      onClose={onClose}
    />
  );
}
