import { AccessApproval, AccessRequest } from '@atoll/backstage-plugin-atoll-common';
import { Alert } from '@backstage/ui';
import { Facts } from '../layout/Facts';
import { When } from '../layout/When';
import { shortRef } from '../resources/formatting';

const approved = (approval?: AccessApproval) =>
  approval &&
  `${shortRef(approval.by)} approved ${approval.clusters.join(', ')}${approval.comment ? `: ${approval.comment}` : ''}`;

/** Exactly what an approval of the request opens to whom. */
export function AccessFacts({ request: { metadata, spec, status } }: { request: AccessRequest }) {
  return (
    <>
      <Facts
        facts={{
          Service: <code>{spec.service}.svc.clusterset.local</code>,
          'Exported by': status.serviceProject,
          Admits: `The pods of ${metadata.project} on ${spec.clusters.join(', ')}`,
          Ends: spec.expiresAt ? <When time={spec.expiresAt} /> : 'When it is revoked',
          'Asked by': shortRef(metadata.updatedBy),
          Reason: spec.reason,
          "Service's owners": approved(status.approvals?.owners),
          "Set's approvers": approved(status.approvals?.approvers),
        }}
      />
      {Boolean(status.outside?.length) && (
        <Alert
          status="info"
          icon
          description={`The export does not go to ${status.outside?.join(', ')}, so the set's approvers decide too. It opens there for this project alone.`}
        />
      )}
    </>
  );
}
