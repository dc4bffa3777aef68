import { HistoryEntry } from '../api/types';
import { describeEdit } from '../resources/describeEdit';
import { isReady, projectOf, readyCondition, Resource, ResourceKind } from '../resources/Resource';
import { Cells } from './pageOf';

/** The columns that every kind has, and its own. */
export function cellsOf(kind: ResourceKind, resource: Resource): Cells {
  const { name, labels = {}, creationTimestamp } = resource.metadata;
  return {
    name,
    project: projectOf(kind, resource),
    ready: isReady(resource) ? 'yes' : 'no',
    state: readyCondition(resource)?.reason,
    labels: Object.entries(labels).map(pair => pair.join('=')),
    created: creationTimestamp,
    ...kind.summarize?.(resource),
  };
}

export function historyCells({ time, actor, verb, detail, before, after }: HistoryEntry) {
  return {
    time,
    actor,
    verb,
    detail: detail ? [detail] : before && after ? describeEdit(before, after) : [],
  };
}
