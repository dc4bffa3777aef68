import { z } from 'zod';

/** YAML reads `4711` and `true` as a number and a boolean, where people mean text. */
export function asText<T extends z.ZodType<string, string>>(schema: T) {
  return z.preprocess(
    value => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value),
    schema,
  );
}

/** Prose. PostgreSQL cannot store a NUL, and a terminal would act on other control characters. */
export const text = (maxLength: number) =>
  asText(
    z
      .string()
      .trim()
      .max(maxLength)
      .regex(/^(?:[\t\r\n]|\P{Cc})*$/u, 'must not contain control characters'),
  );

export const dnsLabel = (maxLength = 63) =>
  asText(
    z
      .string()
      .max(maxLength, `must be at most ${maxLength} characters`)
      .regex(
        /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/,
        'must be lower-case letters, digits and "-", and start and end with a letter or digit',
      ),
  );

/** For names that Atoll joins from others: no DNS label contains the "." between the parts. */
export const dottedName = asText(
  z
    .string()
    .max(253)
    .regex(
      /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/,
      'must be lower-case letters, digits, "-" and ".", and start and end with a letter or digit',
    ),
);

/** Backstage compares references without regard to case, so they are stored in lower case. */
const entityRef = (kinds: string, message: string) =>
  z
    .string()
    .toLowerCase()
    .regex(new RegExp(`^(${kinds}):[a-z0-9][-a-z0-9]{0,62}/[a-z0-9][-_.a-z0-9]{0,62}$`), message);

const USER_OR_GROUP =
  'must be a full reference to a user or group, such as group:default/team-shop';

export const userOrGroupRef = entityRef('user|group', USER_OR_GROUP);

/** Of a user or group, only the kind is put in lower case: a cluster may tell the names' cases apart. */
const spelled = (ref: string) => ref.replace(/^(user:|group:|.*)/i, start => start.toLowerCase());

export const ownerRef = z
  .string()
  .overwrite(spelled)
  .refine(ref => userOrGroupRef.safeParse(ref).success, USER_OR_GROUP);

/** Also for CI: a Backstage caller `service:<subject>`, or a cluster's `serviceaccount:<namespace>/<name>`. */
export const memberRef = z
  .string()
  .overwrite(spelled)
  .refine(
    ref =>
      /^(service:[!-~]{1,200}|serviceaccount:[a-z0-9-]{1,63}\/[a-z0-9.-]{1,253})$/.test(ref) ||
      userOrGroupRef.safeParse(ref).success,
    'must look like user:default/kim, group:default/team-shop, service:ci or serviceaccount:ci/deployer',
  );

export const entityRefTo = (kind: string) =>
  entityRef(kind, `must be a full reference to a ${kind}, such as ${kind}:default/example`);

export const timestamp = z.iso.datetime({
  offset: true,
  error: 'must be a date and time with a zone, such as 2030-01-31T12:00:00Z',
});

/** In this form, times sort as text. */
export const inUtc = (time?: string) => time && new Date(time).toISOString();

export const qualifiedKey = z
  .string()
  .regex(
    /^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?\/)?[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$/,
    'must be a key such as "team" or "example.com/team"',
  );

export const labelValue = asText(
  z
    .string()
    .regex(
      /^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$/,
      'must be at most 63 letters, digits, "-", "_" and "."',
    ),
);

const unreservedKey = qualifiedKey.refine(
  key => !/(^|\.)atoll\.dev\//.test(key),
  'is reserved for Atoll',
);

/** For an object that Atoll makes on a cluster. */
export const objectLabels = z.record(unreservedKey, labelValue);
export const objectAnnotations = z.record(unreservedKey, text(16_384));

const namespaceKey = qualifiedKey
  .refine(
    key => !/(^|\.)atoll\.dev\/|^kubernetes\.io\/metadata\.name$/.test(key),
    'is reserved for Atoll and Kubernetes',
  )
  .refine(
    key => key !== 'pod-security.kubernetes.io/enforce',
    "is reserved: it follows podSecurity in the project's policy",
  );

export const namespaceLabels = z.record(namespaceKey, labelValue);

/** Kubernetes takes 256 KiB of them. A namespace has its own, its project's and other tools'. */
export const namespaceAnnotations = z
  .record(namespaceKey, text(16_384))
  .refine(all => JSON.stringify(all).length <= 32_768, 'must be at most 32,768 characters in all');

/** A list of at most `max` items, no two with the same key. */
export function uniqueList<T extends z.ZodType>(
  item: T,
  max: number,
  keyOf: (value: z.output<T>) => string,
) {
  return z
    .array(item)
    .max(max)
    .superRefine((items, context) => {
      const seen = new Set<string>();
      items.map(keyOf).forEach((key, index) => {
        if (seen.has(key)) {
          context.addIssue({ code: 'custom', path: [index], message: `"${key}" is listed twice` });
        }
        seen.add(key);
      });
    });
}

export const MAX_CLUSTERS = 1000;

export const clusterNames = uniqueList(dnsLabel(), MAX_CLUSTERS, name => name);

export const projectNames = uniqueList(dnsLabel(), 1000, name => name);
