import { z } from 'zod';
import { asText, dnsLabel, dottedName } from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';

const values = z.record(z.string(), z.json());

export const chartVersion = asText(
  z
    .string()
    .regex(/^v?\d+\.\d+\.\d+([-+][\w.+-]{1,100})?$/, 'must be one whole version, such as 1.2.0'),
);

/** All that says how a chart is installed, but for where. */
export const releaseSchema = z.strictObject({
  /** Also the name of the Helm release, which has at most 53 characters. */
  extension: dnsLabel(53),
  /** Default: the newest that suits, which then stays. */
  version: chartVersion.optional(),
  namespace: dnsLabel(),
  values: values.default({}),
  /** Merged over `values`. The hub encrypts each, and keeps a reference here in its place. */
  secretValues: values.optional(),
  /** Someone else installs it. Atoll gives the values, and watches the workloads. */
  managedElsewhere: z.boolean().optional(),
  /** How long a change may go without a step towards ready before it is rolled back. Default: 300. With 0, it never is. */
  rollBackAfterSeconds: z.int().min(0).max(86_400).optional(),
});

/** One chart, on one cluster. */
export const extensionInstallKind = defineKind({
  kind: 'ExtensionInstall',
  plural: 'extensioninstalls',
  scope: 'hub',
  name: dottedName,
  spec: releaseSchema.extend({ cluster: dnsLabel() }),
  status: z.object({
    /** The version that it keeps to, while its spec names none. */
    pinnedVersion: z.string(),
    release: z.object({
      revision: z.int(),
      chartVersion: z.string(),
      /** Of the version and the values. */
      digest: z.string(),
      /** The install is ready when these are. */
      workloads: z.array(
        z.object({
          kind: z.enum(['Deployment', 'DaemonSet', 'StatefulSet']),
          namespace: z.string(),
          name: z.string(),
        }),
      ),
    }),
    /** The last release that became ready. A failed change goes back to it. */
    lastGood: z.object({ digest: z.string(), chartVersion: z.string() }),
    /** The last generation of the spec that came to run. The history has its values. */
    runningGeneration: z.int(),
    /** The change that is under way, and why it was given up. */
    attempt: z.object({
      digest: z.string(),
      /** When it last advanced, and how far. */
      since: z.string(),
      progress: z.int().optional(),
      failure: z.string().optional(),
    }),
    /** The revision that someone else's Helm made, and the last such that an admin asked to replace. */
    handRevision: z.int(),
    overruledRevision: z.int(),
    /** Hashes of the references whose values the digest was first made with. */
    wereClear: z.array(z.string()),
    /** The Kubernetes versions that its chart runs on. */
    kubernetes: z.string(),
  }),
  summarize: ({ spec, status }) => ({
    extension: spec.extension,
    cluster: spec.cluster,
    version: status.release?.chartVersion ?? spec.version,
  }),
});

export type ExtensionInstall = ResourceOf<typeof extensionInstallKind>;
export type ReleaseSpec = z.infer<typeof releaseSchema>;

/** The view `values`: what to give a tool that installs the chart in Atoll's place. */
export interface InstallValues {
  source: string;
  chart: string;
  version: string;
  releaseName: string;
  namespace: string;
  /** A secret value is given as its reference. */
  values: Record<string, unknown>;
}
