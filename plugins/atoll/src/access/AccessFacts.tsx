import { AccessApproval, AccessRequest } from '@atoll/backstage-plugin-atoll-common';
import { Alert } from '@backstage/ui';
import { Facts } from '../layout/Facts';
import { When } from '../layout/When';
import { Decided, decisionFact } from '../requests/Decided';
import { shortRef } from '../resources/formatting';

const approved = (approval?: AccessApproval) =>
  approval && (
    <>
      <Decided what={`Approved for ${approval.clusters.join(', ')}`} decision={approval} />
      {approval.expiresAt && (
        <div>
          That ends <When time={approval.expiresAt} />
        </div>
      )}
    </>
  );

/** Exactly what an approval of the request opens to whom. */
export function AccessFacts({ request: { metadata, spec, status } }: { request: AccessRequest }) {
  return (
    <>
      <Facts
        facts={{
          Service: <code>{spec.service}.svc.clusterset.local</code>,
          'Exported by': status.serviceProject,
          Admits: `The pods of ${metadata.project} on ${spec.clusters.join(', ')}`,
          'Asked until': spec.expiresAt ? <When time={spec.expiresAt} /> : 'It is revoked',
          'Asked by': shortRef(metadata.updatedBy),
          Reason: spec.reason,
          "Service's owners": approved(status.approvals?.owners),
          "Set's approvers": approved(status.approvals?.approvers),
          ...(status.decision?.verdict !== 'Approved' &&
            decisionFact(metadata.generation, status.decision)),
        }}
      />
      {status.caveats?.map(each => (
        <Alert key={each} status="warning" icon description={`${each}.`} />
      ))}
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
