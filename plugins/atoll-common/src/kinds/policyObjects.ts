import { z } from 'zod';
import { asText, namespaceAnnotations, namespaceLabels, uniqueList } from '../resources/fields';

const BUILT_IN: Record<string, string | undefined> = {
  ConfigMap: 'v1',
  Secret: 'v1',
  ServiceAccount: 'v1',
  NetworkPolicy: 'networking.k8s.io/v1',
  Role: 'rbac.authorization.k8s.io/v1',
  RoleBinding: 'rbac.authorization.k8s.io/v1',
};

/** Kubernetes' own groups have no dot, or end in `.k8s.io`. */
const isCustom = (apiVersion: string) => /^[^/]+\.[^/]+(?<!\.k8s\.io)\/\w+$/.test(apiVersion);

/** `kubectl get` prints it, and on a Secret it holds the values once more. */
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** A cluster refuses a Secret of such a type without them. */
const NEEDED_KEYS = new Map<unknown, string[]>([
  ['kubernetes.io/dockerconfigjson', ['.dockerconfigjson']],
  ['kubernetes.io/dockercfg', ['.dockercfg']],
  ['kubernetes.io/ssh-auth', ['ssh-privatekey']],
  ['kubernetes.io/tls', ['tls.crt', 'tls.key']],
]);

const entries = z.record(z.string(), asText(z.string())).optional();

const policyObject = z
  .object({
    apiVersion: z.string().regex(/^([a-z0-9.-]+\/)?\w+$/, 'must look like v1 or example.com/v1'),
    kind: z.string().regex(/^[A-Z]\w{0,62}$/, 'must be a kind, such as ConfigMap'),
    /** What a cluster adds here, and the namespace, are dropped. */
    metadata: z.object({
      name: asText(
        z
          .string()
          .regex(/^[a-z0-9]([-:.a-z0-9]{0,251}[a-z0-9])?$/, 'must be a name in lower case')
          .refine(name => !/^atoll([-:]|$)/.test(name), 'is reserved for what Atoll makes itself'),
      ),
      labels: namespaceLabels.optional(),
      annotations: namespaceAnnotations
        .overwrite(all =>
          Object.fromEntries(Object.entries(all).filter(([key]) => key !== LAST_APPLIED)),
        )
        .optional(),
    }),
    data: z.json().optional(),
    stringData: entries,
  })
  .catchall(z.json().optional())
  .overwrite(object => ({ ...object, status: undefined }))
  .superRefine(({ apiVersion, kind, type, data = {}, stringData }, context) => {
    const refuse = (message: string, ...path: string[]) =>
      context.addIssue({ code: 'custom', path, message });
    const known = BUILT_IN[kind];
    if (known && known !== apiVersion) refuse(`must be ${known} for a ${kind}`, 'apiVersion');
    if (!known && !isCustom(apiVersion))
      refuse(`must be a custom resource, or one of ${Object.keys(BUILT_IN).join(', ')}`, 'kind');
    if (stringData && kind !== 'Secret') refuse('is only for a Secret', 'stringData');
    if (!known) return;
    const texts = z.record(z.string(), z.string()).safeParse(data).data;
    if (!texts) refuse('must map keys to text. Put numbers and the like in quotes', 'data');
    for (const key of NEEDED_KEYS.get(type) ?? []) {
      if (!(key in { ...texts, ...stringData }))
        refuse(`needs the key ${key} in data or stringData`, 'type');
    }
    for (const [key, value] of Object.entries((kind === 'Secret' && texts) || {})) {
      if (!value.startsWith('secret:') && !z.base64().safeParse(value).success)
        refuse('must be base64. Plain text goes into stringData', 'data', key);
    }
  });

/** `kubectl get` prints one object, or a List of them. */
const asList = (given: unknown) => {
  const printed = z
    .object({ kind: z.string(), items: z.unknown().optional() })
    .safeParse(given).data;
  return printed ? (printed.items ?? [given]) : given;
};

/** What a project's policy keeps in each of its namespaces. */
export const policyObjects = z.preprocess(
  asList,
  uniqueList(policyObject, 20, ({ kind, metadata }) => `${kind} ${metadata.name}`),
);

export type PolicyObject = z.infer<typeof policyObject>;
