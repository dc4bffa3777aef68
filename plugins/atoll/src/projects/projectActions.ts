import {
  clusterKind,
  Project,
  PROJECT_ROLES,
  projectKind,
  Quota,
} from '@atoll/backstage-plugin-atoll-common';
import { useNames } from '../api/queries';
import { Field } from '../forms/Field';
import { editAction } from '../resources/resourceActions';

const USUAL_KEYS: Record<string, string> = {
  'requests.cpu': 'CPU requests',
  'requests.memory': 'Memory requests',
  pods: 'Pods',
};

/** The usual keys, and any other that one of `clusters` has. */
export function quotaFields(
  at: string,
  placeholder: string,
  clusters: { quota?: Quota }[] = [],
): Field[] {
  const keys = [USUAL_KEYS, ...clusters.map(each => each.quota ?? {})].flatMap(Object.keys);
  return [...new Set(keys)].map(key => ({
    path: `${at}[${JSON.stringify(key)}]`,
    label: USUAL_KEYS[key] ?? key,
    placeholder,
  }));
}

export const ROLES_IN_WORDS =
  'A viewer reads a namespace, but not its Secrets. A developer also runs and changes what is in it. An admin also gives others access there, and as an admin of the project manages its namespaces, members and requests.';

export const membersField = (label: string, description: string): Field => ({
  path: 'spec.members',
  label,
  description: `${description} ${ROLES_IN_WORDS}`,
  items: {
    noun: 'member',
    blank: { role: 'developer' },
    fields: at => [
      {
        path: `${at}.ref`,
        label: 'User or group',
        type: 'member',
        placeholder: 'Type a name',
        isRequired: true,
      },
      { path: `${at}.role`, label: 'Role', options: [...PROJECT_ROLES], isRequired: true },
    ],
  },
});

function useBudgetFields({ spec }: Pick<Project, 'spec'>): Field[] {
  const options = useNames(clusterKind);
  const fields = (at: string) => [
    { path: `${at}.name`, label: 'Cluster', options, isRequired: true },
    ...quotaFields(`${at}.quota`, 'No limit', spec.clusters),
    ...quotaFields(`${at}.namespaceDefault`, 'None', spec.clusters).map(field => ({
      ...field,
      label: `Namespace default: ${field.label}`,
    })),
  ];
  return [
    { path: 'spec.clusters', label: 'Clusters', items: { noun: 'cluster', blank: {}, fields } },
  ];
}

export const editBudget = (project: Project) =>
  editAction(projectKind, project, { label: 'Edit the budget', fields: useBudgetFields });

export const editMembers = (project: Project) =>
  editAction(projectKind, project, {
    label: 'Edit members',
    warnsFirst: true,
    fields: () => [
      {
        path: 'spec.owner',
        label: 'Owner',
        type: 'member',
        isRequired: true,
        description: 'Its members are admins of the project.',
      },
      membersField(
        'Other members',
        "These roles hold in all its namespaces. A namespace's page gives one for that alone.",
      ),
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
        type: 'pairs',
        placeholder: 'cost-centre: shop',
      },
      {
        path: 'spec.policy.annotations',
        label: 'Namespace annotations',
        type: 'pairs',
        placeholder: 'example.com/contact: shop',
      },
      {
        path: 'spec.policy.objects',
        label: 'Objects in every namespace',
        type: 'yaml',
        description:
          "A list of Secrets, ConfigMaps, NetworkPolicies and the like. For a pull secret, paste what kubectl get secret NAME -o yaml prints. All pods use it if you also list the ServiceAccount default with its imagePullSecrets. A Secret's values are encrypted, and show as references afterwards.",
        placeholder:
          '- { apiVersion: v1, kind: ServiceAccount, metadata: { name: default }, imagePullSecrets: [{ name: registry }] }',
      },
    ],
  });
