import { Project, PROJECT_ROLES, projectKind } from '@atoll/backstage-plugin-atoll-common';
import { Field } from '../forms/Field';
import { editAction } from '../resources/resourceActions';

/** Other keys of a quota stay as they are. */
export const quotaFields = (at: string, placeholder: string): Field[] => [
  { path: `${at}["requests.cpu"]`, label: 'CPU requests', placeholder },
  { path: `${at}["requests.memory"]`, label: 'Memory requests', placeholder },
  { path: `${at}.pods`, label: 'Pods', placeholder },
];

export const editBudget = (project: Project, clusters: string[]) =>
  editAction(projectKind, project, {
    label: 'Edit the budget',
    fields: () => [
      {
        path: 'spec.clusters',
        label: 'Clusters',
        items: {
          noun: 'cluster',
          blank: {},
          fields: at => [
            { path: `${at}.name`, label: 'Cluster', options: clusters, isRequired: true },
            ...quotaFields(`${at}.quota`, 'No limit'),
          ],
        },
      },
    ],
  });

export const editMembers = (project: Project) =>
  editAction(projectKind, project, {
    label: 'Edit members',
    fields: () => [
      {
        path: 'spec.owner',
        label: 'Owner',
        isRequired: true,
        description: 'Its members are admins of the project.',
      },
      {
        path: 'spec.members',
        label: 'Other members',
        items: {
          noun: 'member',
          blank: { role: 'developer' },
          fields: at => [
            {
              path: `${at}.ref`,
              label: 'User or group',
              placeholder: 'group:default/team-shop',
              isRequired: true,
            },
            { path: `${at}.role`, label: 'Role', options: [...PROJECT_ROLES], isRequired: true },
          ],
        },
      },
    ],
  });

export const editPolicy = (project: Project) =>
  editAction(projectKind, project, {
    label: 'Edit the policy',
    fields: () => [
      {
        path: 'spec.policy.podSecurity',
        label: 'Pod Security',
        options: ['privileged', 'baseline', 'restricted'],
        placeholder: 'The default: baseline',
      },
      {
        path: 'spec.policy.networkIsolation',
        label: 'Network isolation',
        type: 'switch',
        description: 'Only the project, the platform and granted consumers reach its pods.',
      },
      {
        path: 'spec.policy.maxNamespaces',
        label: 'Most namespaces',
        type: 'number',
        placeholder: 'Any number',
      },
      {
        path: 'spec.policy.containerDefaults',
        label: 'Container defaults',
        type: 'yaml',
        placeholder: 'requests: { cpu: 100m, memory: 128Mi }',
      },
      {
        path: 'spec.policy.labels',
        label: 'Namespace labels',
        type: 'yaml',
        placeholder: 'cost-centre: shop',
      },
    ],
  });
