import { Resource, ResourceName } from '@atoll/backstage-plugin-atoll-common';

const byNamespace = ({ metadata, spec }: Resource<{ namespace: string }>) => [
  `${metadata.project}/${spec.namespace}`,
];

/** Selects the export requests, or the grants, of one of a project's namespaces. */
export const inNamespace = ({ project, name }: ResourceName) => ({
  indexBy: byNamespace,
  keys: [`${project}/${name}`],
});
