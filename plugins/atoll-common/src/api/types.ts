import { z } from 'zod';
import { ServicePort } from '../kinds/ExportGrant';
import { ProjectRole } from '../kinds/Project';
import { dnsLabel, userOrGroupRef } from '../resources/fields';
import { Resource, ResourceName } from '../resources/Resource';

export const API_PREFIX = '/v1alpha1';

/** Who is calling, and the roles that they hold. */
export interface Caller {
  /** A user's entity reference, or `service:<subject>`. */
  ref: string;
  platformRole?: 'admin' | 'auditor';
  projects: { name: string; role: ProjectRole; clusters: string[] }[];
}

export interface WriteResult<T = Resource> {
  outcome: 'created' | 'configured' | 'unchanged';
  resource: T;
}

export interface DeleteOptions {
  dryRun?: boolean;
  /** The resource's name, which a destructive deletion needs. */
  confirm?: string;
  /** Stop managing it, and leave users' data on the clusters. */
  release?: boolean;
}

export interface HistoryEntry extends ResourceName {
  revision: number;
  kind: string;
  /** `create`, `update`, `delete` (asked for), `remove` (carried out), or an action's name. */
  verb: string;
  actor: string;
  time: string;
  before?: Resource;
  after?: Resource;
}

/** A stretch of the change feed. Ask again with `since` set to `revision`. */
export interface Feed<Item> {
  revision: number;
  /** Whether the feed goes on past `revision` already. */
  more: boolean;
  items: Item[];
}

export interface Change extends ResourceName {
  kind: string;
  removed: boolean;
}

/** What anyone who can read the catalog may know about a resource. */
export interface PublicFacts {
  owner?: string;
  description?: string;
  /** The project that it belongs to. */
  partOf?: string;
  clusters?: string[];
  clusterRole?: string;
  service?: { clusterSet: string; namespace: string; name: string; ports: ServicePort[] };
}

export interface DirectoryEntry extends ResourceName {
  kind: string;
  /** Missing when the resource is gone. */
  facts?: PublicFacts;
}

const pem = z.string().max(65_536);

export const importClusterSchema = z.strictObject({
  name: dnsLabel(),
  role: z.enum(['global', 'third-party']).optional(),
  owner: userOrGroupRef.optional(),
  connection: z.strictObject({
    server: z.url({ protocol: /^https$/, error: 'must be an https:// address' }),
    ca: pem.optional(),
    serverName: z.string().max(253).optional(),
    token: z
      .string()
      .trim()
      .regex(/^[!-~]{1,16384}$/, 'must be one line without spaces')
      .optional(),
    clientCertificate: pem.optional(),
    clientKey: pem.optional(),
  }),
});

export type ImportClusterRequest = z.infer<typeof importClusterSchema>;
