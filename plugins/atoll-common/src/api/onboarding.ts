import { z } from 'zod';
import { imagesSchema } from '../clusters/images';
import { Cluster } from '../kinds/Cluster';
import { dnsLabel, timestamp, userOrGroupRef } from '../resources/fields';
import { WriteResult } from './types';

const pem = z.string().max(65_536);

const clusterFactsSchema = z.strictObject({
  version: z.string().max(100),
  missingPermissions: z.array(z.string().max(100)).max(100),
  /** The UID of `kube-system`. */
  identity: z.string().max(100).optional(),
  hasHubAccount: z.boolean(),
  credentialExpiresAt: timestamp.optional(),
});

export type ClusterFacts = z.infer<typeof clusterFactsSchema>;

export const registerClusterSchema = z.strictObject({
  name: dnsLabel(),
  owner: userOrGroupRef.optional(),
  images: imagesSchema.optional(),
  /** It is a new cluster, and takes the place of the one that has this name. */
  replace: z.boolean().optional(),
});

export const importClusterSchema = registerClusterSchema.extend({
  role: z.enum(['global', 'third-party']).optional(),
  /** The text of a kubeconfig, instead of `connection`. */
  kubeconfig: z.string().optional(),
  context: z.string().max(1000).optional(),
  connection: z
    .strictObject({
      server: z.url({ protocol: /^https$/, error: 'must be an https:// address' }),
      ca: pem.optional(),
      serverName: z.string().max(253).optional(),
      proxyUrl: z
        .url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' })
        .optional(),
      token: z
        .string()
        .trim()
        .regex(/^[!-~]{1,16384}$/, 'must be one line without spaces')
        .optional(),
      clientCertificate: pem.optional(),
      clientKey: pem.optional(),
    })
    .optional(),
  /** For a dry run with no credential: what the caller found out with a login of their own. */
  inspected: clusterFactsSchema.optional(),
});

export type ImportClusterRequest = z.infer<typeof importClusterSchema>;
export type RegisterClusterRequest = z.infer<typeof registerClusterSchema>;

export type CheckName =
  'credential' | 'reachability' | 'tls' | 'authentication' | 'version' | 'permissions' | 'identity';

export interface PreflightCheck {
  name: CheckName;
  status: 'passed' | 'warning' | 'failed' | 'skipped';
  message: string;
  remedy?: string;
}

export interface ImportResult extends WriteResult<Cluster> {
  checks: PreflightCheck[];
}

export interface RegisterResult extends WriteResult<Cluster> {
  /** For a POSIX shell. It contains the join token, which the hub does not show again. */
  command: string;
}

/** The answer of a hosted cluster's action `join-command`. */
export interface WorkerJoin extends Cluster {
  /** For a POSIX shell, as root. It contains a token, which the hub does not show again. */
  command: string;
  expiresAt: string;
}
