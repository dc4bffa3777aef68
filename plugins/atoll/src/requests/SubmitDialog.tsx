import {
  clusterSetKind,
  dnsNameOf,
  ExportRequest,
  exportRequestKind,
} from '@atoll/backstage-plugin-atoll-common';
import { useResource } from '../api/queries';
import { FormDialog } from '../forms/FormDialog';
import { DialogProps } from '../layout/ActionDialog';

/** Turns a draft into a request, or changes one. */
export function SubmitDialog({
  request: { metadata, spec, status },
  onClose,
}: DialogProps & { request: ExportRequest }) {
  const members = useResource(clusterSetKind, { name: status.clusterSet ?? '' }).data?.spec
    .clusters;
  return (
    <FormDialog
      title={`Ask to export ${spec.service}`}
      initial={{ spec: { ...spec, reason: status.phase === 'Draft' ? undefined : spec.reason } }}
      fields={() => [
        { path: 'spec.reason', label: 'Reason', isRequired: true },
        {
          path: 'spec.consumers',
          label: 'Consumers',
          type: 'several',
          options: members ?? spec.consumers ?? [],
          placeholder: 'The whole set',
        },
        {
          path: 'spec.expiresAt',
          label: 'Ends',
          placeholder: 'When it is revoked',
          description: 'Such as 2030-01-31T12:00:00Z.',
        },
      ]}
      submitLabel="Submit"
      submit={({ spec: { consumers, ...rest } }, hub) =>
        hub.apply(exportRequestKind, {
          metadata,
          spec: { ...rest, consumers: consumers?.length ? consumers : undefined },
        })
      }
      onClose={onClose}
    >
      <code>{dnsNameOf(spec)}</code>, from {spec.clusters.join(', ')}
    </FormDialog>
  );
}
