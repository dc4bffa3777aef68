import { createPermission, ResourcePermission } from '@backstage/plugin-permission-common';
import { KindSummary } from '../resources/Resource';

export const RESOURCE_TYPE = 'atoll-resource';

export const STANDARD_VERBS = ['read', 'create', 'update', 'delete'] as const;

/**
 * The Backstage permission `atoll.<kind>.<verb>`, where the verb is a standard one or an action
 * such as `approve`. A policy can deny these, but allowing one grants no role.
 */
export function atollPermission(
  { kind }: KindSummary,
  verb: string,
): ResourcePermission<typeof RESOURCE_TYPE> {
  return createPermission({
    name: `atoll.${kind.toLowerCase()}.${verb}`,
    resourceType: RESOURCE_TYPE,
    attributes: { action: STANDARD_VERBS.find(standard => standard === verb) ?? 'update' },
  });
}
