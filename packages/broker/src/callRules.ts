import { builtinTypes, ConfigMap, hashOf } from '@atoll/kube';
import * as z from 'zod';
import { label } from './fields';
import { MESH_NAMESPACE } from './names';

/** On the ConfigMaps from which a member's route agents learn who may call what. */
export const CALLS_LABEL = 'atoll.dev/calls';
/** The hub's list of the project that each of the member's namespaces is in. */
export const PROJECTS_CONFIG_MAP = 'atoll-projects';
export const NAMESPACE_PROJECT_LABEL = 'atoll.dev/project';

/** Rules and reports are split by service, so that each object stays small and a change rewrites one. */
export const CALL_PARTS = Array.from({ length: 16 }, (_, part) => part.toString(16));
export const callPartOf = (serviceKey: string) => hashOf(serviceKey, 1);
export const callRulesName = (part: string) => `atoll-calls-${part}`;
export const callReportName = (cluster: string, part: string) => `${cluster}.calls-${part}`;

/** An address, a protocol's number and a port, as nftables writes them. */
const targets = z.array(z.string().regex(/^[\d.]{7,15} \. \d{1,3} \. \d{1,5}$/));
const service = z.string().regex(/^[-a-z0-9]{1,63}\.[-a-z0-9]{1,63}$/);

const rulesSchema = z.object({
  /** Other members' endpoints. An admission without `project` is for every caller on this member. */
  called: z.array(
    z.object({
      service,
      targets,
      admits: z.array(z.object({ project: label.optional(), expiresAt: z.string().optional() })),
    }),
  ),
  /** This member's endpoints, with the ranges of the pods that may call them. */
  served: z.array(
    z.object({
      service,
      callers: z.array(z.cidrv4()),
      targets,
      /** Only named projects may, so the caller's gateway must vouch for each packet. */
      isLimited: z.boolean().optional(),
    }),
  ),
});

/** What the active gateway makes of the grants, for the nodes to enforce. */
export type CallRules = z.infer<typeof rulesSchema>;

const toConfigMap = (namespace: string, name: string, content: unknown): ConfigMap => ({
  ...builtinTypes.configMap,
  metadata: { namespace, name, labels: { [CALLS_LABEL]: 'true' } },
  data: { 'calls.json': JSON.stringify(content) },
});

function parse<T>(schema: z.ZodType<T>, configMap: ConfigMap | undefined): T | undefined {
  try {
    return schema.parse(JSON.parse(configMap?.data?.['calls.json'] ?? ''));
  } catch {
    return undefined;
  }
}

export function toCallRulesConfigMaps(namespace: string, rules: CallRules): ConfigMap[] {
  const called = Map.groupBy(rules.called, each => callPartOf(each.service));
  const served = Map.groupBy(rules.served, each => callPartOf(each.service));
  return CALL_PARTS.map(part =>
    toConfigMap(namespace, callRulesName(part), {
      called: called.get(part) ?? [],
      served: served.get(part) ?? [],
    }),
  );
}

export const parseCallRules = (configMap?: ConfigMap) => parse(rulesSchema, configMap);

export const toProjectsConfigMap = (projects: [namespace: string, project: string][]) =>
  toConfigMap(MESH_NAMESPACE, PROJECTS_CONFIG_MAP, projects);

export const parseProjects = (configMap?: ConfigMap) =>
  parse(z.array(z.tuple([label, label])), configMap);
