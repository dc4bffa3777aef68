import { z } from 'zod';
import { dnsLabel, dottedName } from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';

/** Members have lost a role in a project. It exists until no binding on this cluster gives them that. */
export const memberRemovalKind = defineKind({
  kind: 'MemberRemoval',
  plural: 'memberremovals',
  scope: 'project',
  name: dottedName,
  spec: z.strictObject({
    cluster: dnsLabel(),
    namespaces: z.array(z.string()),
    members: z.array(z.string()),
  }),
  status: z.object({}),
  summarize: ({ spec }) => ({ cluster: spec.cluster, members: spec.members }),
});

export type MemberRemoval = ResourceOf<typeof memberRemovalKind>;
