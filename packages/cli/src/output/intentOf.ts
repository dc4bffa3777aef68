import { Resource } from '@atoll/backstage-plugin-atoll-common';

/** What a person wrote of it. */
export function intentOf({
  apiVersion,
  kind,
  metadata: { name, project, labels, annotations },
  spec,
}: Resource) {
  return { apiVersion, kind, metadata: { name, project, labels, annotations }, spec };
}
