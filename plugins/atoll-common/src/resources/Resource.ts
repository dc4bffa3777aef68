import { z } from 'zod';
import type { Cells } from '../listing/pageOf';

export const API_VERSION = 'atoll.dev/v1alpha1';

export interface Condition {
  type: string;
  status: 'True' | 'False' | 'Unknown';
  reason: string;
  message: string;
  lastTransitionTime: string;
}

export interface BaseStatus {
  /** The generation of the spec that this status describes. */
  observedGeneration?: number;
  /** Always includes `Ready`. */
  conditions: Condition[];
}

/** Identifies a resource among those of its kind. */
export interface ResourceName {
  name: string;
  project?: string;
}

export interface ResourceMetadata extends ResourceName {
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  uid: string;
  /** Rises when the spec changes. */
  generation: number;
  /** The revision of the last write of intent. A change of status alone leaves it. */
  resourceVersion: string;
  creationTimestamp: string;
  createdBy: string;
  /** Who last changed the spec. */
  updatedBy: string;
  /** Set when Atoll made this for something else. People cannot change such a resource. */
  managedBy?: string;
  /** The named set of files whose apply made it, and whose pruning may take it away. */
  source?: string;
  deletionTimestamp?: string;
  /** `release` leaves what contains users' data on the clusters. */
  deletionMode?: 'delete' | 'release';
  /** The deletion also destroys data that would otherwise stay. */
  deletionCascades?: boolean;
}

export interface Resource<Spec = unknown, Status = unknown> {
  apiVersion: typeof API_VERSION;
  kind: string;
  metadata: ResourceMetadata;
  spec: Spec;
  status: BaseStatus & Partial<Status>;
}

/** What a person or a planner writes. */
export interface ResourceInput<Spec = unknown> {
  metadata: ResourceName &
    Partial<Pick<ResourceMetadata, 'labels' | 'annotations' | 'resourceVersion'>>;
  spec: Spec;
}

/** Enough to address a kind in the API. */
export interface KindSummary {
  kind: string;
  plural: string;
  /** Names are unique across the hub, or within a project. */
  scope: 'hub' | 'project';
  /** Deleting one destroys users' data, so the caller must confirm its name. */
  destructive?: boolean;
}

export interface ResourceKind<Spec = unknown, Status = unknown> extends KindSummary {
  name: z.ZodType<string>;
  spec: z.ZodType<Spec>;
  status: z.ZodType<Status>;
  /** For a hub-scoped kind that belongs to a project all the same. */
  projectOf?(resource: Resource<Spec, Status>): string | undefined;
  /** Atoll made it only to stand in for one that a person writes, which then replaces it. */
  isDraft?(resource: Resource<Spec, Status>): boolean;
  /** Its own columns, which lists are searched, filtered and sorted by, and `atollctl get` prints. */
  summarize?(resource: Resource<Spec, Status>): Cells;
}

export type ResourceOf<Kind> =
  Kind extends ResourceKind<infer Spec, infer Status> ? Resource<Spec, Status> : never;

export function defineKind<Spec, Status>(
  kind: ResourceKind<Spec, Status>,
): ResourceKind<Spec, Status> {
  return kind;
}

/** The project whose members may see this resource. */
export function projectOf(kind: ResourceKind, resource: Resource): string | undefined {
  return resource.metadata.project ?? kind.projectOf?.(resource);
}

/** For messages: `Project "shop"`, or `ExportRequest "api" in project "shop"`. */
export function describeResource(kind: string, { name, project }: ResourceName): string {
  return `${kind} "${name}"${project ? ` in project "${project}"` : ''}`;
}

export function readyCondition(resource: Resource): Condition | undefined {
  return resource.status.conditions.find(condition => condition.type === 'Ready');
}

/** Ready, and for the spec as it is now. */
export function isReady(resource: Resource): boolean {
  return (
    resource.status.observedGeneration === resource.metadata.generation &&
    readyCondition(resource)?.status === 'True'
  );
}
