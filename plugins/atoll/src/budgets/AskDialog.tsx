import {
  BudgetRequest,
  budgetRequestKind,
  clusterKind,
  newBudgetRequestName,
  ResourceName,
} from '@atoll/backstage-plugin-atoll-common';
import { useCaller, useNames } from '../api/queries';
import { useDirectory } from '../api/useDirectory';
import { FormDialog } from '../forms/FormDialog';
import { DialogProps } from '../layout/ActionDialog';
import { Action } from '../layout/Actions';
import { quotaFields } from '../projects/projectActions';
import { askAgain } from '../requests/askAgain';
import { shortRef } from '../resources/formatting';
import { ResourceLink } from '../resources/ResourceLink';

interface Asking {
  /** Without it, a new project is asked for. */
  project?: string;
  clusters?: BudgetRequest['spec']['clusters'];
  /** The one to change. */
  request?: BudgetRequest;
}

export function AskDialog({ project, clusters, request, onClose }: Asking & DialogProps) {
  const names = [...useNames(clusterKind), ...(useDirectory(clusterKind).data ?? [])];
  const options = [...new Set([...names, ...(clusters ?? []).map(each => each.name)])].sort();
  const owners = (useCaller()?.refs ?? []).map(id => ({
    id,
    label: `${shortRef(id)} (${id.split(':')[0]})`,
  }));
  const isNew = request ? Boolean(request.spec.owner) : !project;
  return (
    <FormDialog
      title={isNew ? 'Ask for a project' : `Ask for budget: ${project}`}
      initial={{
        metadata: { project },
        spec: request?.spec ?? { clusters: clusters?.length ? clusters : [{}] },
      }}
      fields={() => [
        !project && {
          path: 'metadata.project',
          label: 'Project',
          isRequired: true,
          description: 'Its name: lower-case letters, digits and "-".',
        },
        isNew && {
          path: 'spec.owner',
          label: 'Owner',
          isRequired: true,
          options: owners,
          description: "The members of a group all become the project's admins.",
        },
        {
          path: 'spec.reason',
          label: 'Reason',
          isRequired: true,
          description: 'A platform admin reads this, and decides.',
        },
        {
          path: 'spec.clusters',
          label: 'Clusters',
          description:
            'The whole budget on each, not what is added. What you leave empty stays as it is, which on a new cluster is without a limit.',
          items: {
            noun: 'cluster',
            blank: {},
            fields: at => [
              { path: `${at}.name`, label: 'Cluster', options, isRequired: true },
              ...quotaFields(`${at}.quota`, '', clusters),
            ],
          },
        },
      ]}
      submitLabel="Submit"
      submit={({ metadata, spec }, hub) =>
        request
          ? askAgain(hub, budgetRequestKind, request, spec)
          : hub.create(budgetRequestKind, {
              metadata: { ...metadata, name: newBudgetRequestName() },
              spec,
            })
      }
      showResult={({ resource: { metadata } }) => <Submitted {...metadata} />}
      onClose={onClose}
    />
  );
}

const Submitted = ({ name, project }: ResourceName) => (
  <div>
    The platform admins have been told, and you will be notified of their decision.{' '}
    <ResourceLink kind={budgetRequestKind.kind} name={name} project={project}>
      Follow the request
    </ResourceLink>
  </div>
);

export const askAction = (label: string, asking: Asking, look?: Action['look']): Action => ({
  ...{ label, look },
  open: close => <AskDialog {...asking} onClose={close} />,
});
