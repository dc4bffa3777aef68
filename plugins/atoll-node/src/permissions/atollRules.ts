import { RESOURCE_TYPE } from '@atoll/backstage-plugin-atoll-common';
import {
  createConditionExports,
  createPermissionResourceRef,
  createPermissionRule,
} from '@backstage/plugin-permission-node';
import { z } from 'zod';

/** What a permission rule sees of a resource. A Project is in itself. */
export interface PolicySubject {
  name: string;
  project?: string;
  labels?: Record<string, string>;
}

export const atollResourceRef = createPermissionResourceRef<PolicySubject, object>().with({
  pluginId: 'atoll',
  resourceType: RESOURCE_TYPE,
});

/** The hub applies these to each resource, so their queries are never used. */
export const atollRules = {
  isInProject: createPermissionRule({
    name: 'IS_IN_PROJECT',
    description: 'The resource is one of these projects, or belongs to one',
    resourceRef: atollResourceRef,
    paramsSchema: z.object({ projects: z.array(z.string()) }),
    apply: ({ project = '' }, { projects }) => projects.includes(project),
    toQuery: params => params,
  }),
  hasName: createPermissionRule({
    name: 'HAS_NAME',
    description: 'The resource has one of these names',
    resourceRef: atollResourceRef,
    paramsSchema: z.object({ names: z.array(z.string()) }),
    apply: ({ name }, { names }) => names.includes(name),
    toQuery: params => params,
  }),
  hasLabel: createPermissionRule({
    name: 'HAS_LABEL',
    description: 'The resource has this label with this value',
    resourceRef: atollResourceRef,
    paramsSchema: z.object({ key: z.string(), value: z.string() }),
    apply: ({ labels }, { key, value }) => labels?.[key] === value,
    toQuery: params => params,
  }),
};

/** For a permission policy. */
export const {
  conditions: atollConditions,
  createConditionalDecision: createAtollConditionalDecision,
} = createConditionExports({ resourceRef: atollResourceRef, rules: atollRules });
