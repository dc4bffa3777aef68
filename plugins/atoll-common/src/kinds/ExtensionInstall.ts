import { z } from 'zod';
import { dnsLabel, dottedName } from '../resources/fields';
import { defineKind, ResourceOf } from '../resources/Resource';

/** One chart, on one cluster. */
export const extensionInstallKind = defineKind({
  kind: 'ExtensionInstall',
  plural: 'extensioninstalls',
  scope: 'hub',
  name: dottedName,
  spec: z.strictObject({
    /** Also the name of the Helm release, which has at most 53 characters. */
    extension: dnsLabel(53),
    cluster: dnsLabel(),
    namespace: dnsLabel(),
    values: z.record(z.string(), z.json()).default({}),
  }),
  status: z.object({
    release: z.object({
      revision: z.int(),
      chartVersion: z.string(),
      /** Of the chart's files and the values. */
      digest: z.string(),
      /** The install is ready when these are. */
      workloads: z.array(
        z.object({
          kind: z.enum(['Deployment', 'DaemonSet']),
          namespace: z.string(),
          name: z.string(),
        }),
      ),
    }),
  }),
});

export type ExtensionInstall = ResourceOf<typeof extensionInstallKind>;
