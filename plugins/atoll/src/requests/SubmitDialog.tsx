import {
  admitsByProject,
  clusterSetKind,
  dnsNameOf,
  ExportRequest,
  exportRequestKind,
} from '@atoll/backstage-plugin-atoll-common';
import { useResource } from '../api/queries';
import { FormDialog } from '../forms/FormDialog';
import { DialogProps } from '../layout/ActionDialog';
import { Stack } from '../layout/boxes';
import { useProjectNames } from '../projects/useProjectNames';
import { askAgain } from './askAgain';
import { WhoDecides } from './WhoDecides';

/** Turns a draft into a request, or changes one. */
export function SubmitDialog({ request, onClose }: DialogProps & { request: ExportRequest }) {
  const { spec, status, metadata } = request;
  const { data: set, isFetched } = useResource(clusterSetKind, { name: status.clusterSet ?? '' });
  const members = set?.spec.clusters;
  const names = useProjectNames();
  const isDraft = status.phase === 'Draft';
  const proposed = isDraft && admitsByProject(set) ? [metadata.project ?? ''] : spec.projects;
  // What it proposes depends on the set.
  if (!isFetched) return null;
  return (
    <FormDialog
      title={`Ask to export ${spec.service}`}
      initial={{
        everyTeam: !proposed,
        spec: { ...spec, projects: proposed, reason: isDraft ? undefined : spec.reason },
      }}
      fields={({ everyTeam }) => [
        { path: 'spec.reason', label: 'Reason', isRequired: true },
        {
          path: 'spec.consumers',
          label: 'Consumers',
          type: 'several',
          options: members ?? spec.consumers ?? [],
          placeholder: 'The whole set',
        },
        spec.clusters.length > 1 && {
          path: 'spec.prefer',
          label: 'Clusters to prefer, in order',
          type: 'yaml',
          placeholder: `- ${spec.clusters[0]}`,
          description:
            'Each gets calls only while none before it has a ready endpoint. Empty spreads calls over all. A new order needs no approval.',
        },
        admitsByProject(set) && {
          path: 'everyTeam',
          label: 'Admit every team on those clusters',
          type: 'switch',
        },
        !everyTeam && {
          path: 'spec.projects',
          label: 'Who may call it',
          type: 'several',
          options: [...new Set([...(spec.projects ?? []), ...names])],
          placeholder: 'Only teams whose access requests are approved',
        },
        {
          path: 'spec.expiresAt',
          label: 'Ends',
          placeholder: 'When it is revoked',
          description: 'Such as 2030-01-31T12:00:00Z.',
        },
      ]}
      submitLabel="Submit"
      submit={({ everyTeam, spec: { consumers, projects = [], ...rest } }, hub) =>
        askAgain(hub, exportRequestKind, request, {
          ...rest,
          consumers: consumers?.length ? consumers : undefined,
          projects: everyTeam ? undefined : projects,
        })
      }
      onClose={onClose}
    >
      <Stack>
        <div>
          <code>{dnsNameOf(spec)}</code>, from {spec.clusters.join(', ')}
        </div>
        <WhoDecides cluster={spec.clusters[0] ?? ''} />
      </Stack>
    </FormDialog>
  );
}
