import { ServicePort } from '../kinds/ExportGrant';
import { ProjectRole } from '../kinds/Project';
import { Page } from '../listing/pageOf';
import { Resource, ResourceName } from '../resources/Resource';

export const API_PREFIX = '/v1alpha1';

/** Who is calling, and the roles that they have. */
export interface Caller {
  /** A user's entity reference, or `service:<subject>`. */
  ref: string;
  /** Their own reference and those of their groups. */
  refs: string[];
  platformRole?: 'admin' | 'auditor';
  projects: { name: string; role: ProjectRole; clusters: string[] }[];
}

export interface ResourcePage<T = Resource> extends Page<T> {
  /** If asked for: by UID, what the caller may do to each. */
  verbs?: Record<string, string[]>;
}

export interface WriteResult<T = Resource> {
  outcome: 'created' | 'configured' | 'unchanged';
  resource: T;
  /** What the write breaks or leaves undone, though it is allowed. */
  warnings?: string[];
  /** What the write uninstalls or destroys, which must be confirmed with the resource's name. */
  destroys?: string[];
}

export type WriteOptions = {
  dryRun?: boolean;
  /** The names of the resources whose change may destroy something, separated by commas. */
  confirm?: string;
};

export interface DeleteOptions {
  dryRun?: boolean;
  /** The resource's name, which is needed if data or dependents are affected. */
  confirm?: string;
  /** Stop managing it, and leave users' data on the clusters. */
  release?: boolean;
  /** Destroy what would otherwise stay: a project's namespaces, or a chart's claims and CRDs. */
  cascade?: boolean;
}

export interface Deletion extends Resource {
  /** What depends on the resource, and what its deletion does to each. */
  dependents: string[];
  /** Why the deletion must be confirmed with the resource's name. */
  warning?: string;
}

export interface ApplyResult {
  /** One for each document, in their order. */
  items: WriteResult[];
  pruned?: Deletion[];
}

export interface HistoryEntry extends ResourceName {
  /** A refusal changes nothing, and has none. */
  revision?: number;
  kind: string;
  /** `create`, `update`, `delete` (asked for), `remove` (carried out), `repair`, `denied`, or an action's name. */
  verb: string;
  actor: string;
  time: string;
  /** What a repair restored, or why access was denied. */
  detail?: string;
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
  /** The adopter's own entity for it. */
  entityRef?: string;
  /** The project that it belongs to. */
  partOf?: string;
  clusters?: string[];
  clusterRole?: string;
  /** The projects that may call it. */
  callers?: string[];
  service?: { clusterSet: string; namespace: string; name: string; ports: ServicePort[] };
}

export interface DirectoryEntry extends ResourceName {
  kind: string;
  /** Missing when the resource is gone. */
  facts?: PublicFacts;
}
