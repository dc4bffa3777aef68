import { PolicyObject } from '@atoll/backstage-plugin-atoll-common';
import { Manifest } from '@atoll/kube';

type Rules = { ports?: object[] }[];

/** With what the API server would add, since Atoll counts anything added to a policy as drift. */
function withDefaults({ ingress, egress, ...spec }: { ingress?: Rules; egress?: Rules } = {}) {
  const withProtocols = (rules?: Rules) =>
    Array.isArray(rules)
      ? rules.map(rule =>
          Array.isArray(rule?.ports)
            ? { ...rule, ports: rule.ports.map(port => ({ protocol: 'TCP', ...port })) }
            : rule,
        )
      : rules;
  return {
    policyTypes: ['Ingress', ...(egress?.length ? ['Egress'] : [])],
    ...spec,
    ...{ ingress: withProtocols(ingress), egress: withProtocols(egress) },
  };
}

/** The objects of a project's policy, for one of its namespaces. */
export const policyManifests = (namespace: string, objects: PolicyObject[] = []) =>
  objects.map((object): Manifest => ({
    ...object,
    metadata: { ...object.metadata, namespace },
    ...(object.kind === 'NetworkPolicy' && { spec: withDefaults((object.spec ?? {}) as object) }),
  }));
