import { byName, isObject } from './changedFields';
import { nameInWords } from './describeProblem';
import { Resource } from './Resource';

/** They only contain other fields, and no form shows them. */
const UNSPOKEN = ['provision', 'stringData'];

function inWords(value: unknown): string {
  if (Array.isArray(value)) return value.map(inWords).join(', ') || 'none';
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (!isObject(value)) return String(value);
  const parts = Object.entries(value).map(([key, each]) =>
    isObject(each)
      ? `${nameInWords(key)} (${inWords(each)})`
      : `${nameInWords(key)} ${inWords(each)}`,
  );
  return parts.join(', ') || 'nothing';
}

/** Objects of a policy go by kind and name, and text by itself. */
function keyed(list: unknown[]): Map<unknown, unknown> {
  const keyOf = (item: unknown) =>
    isObject(item) && isObject(item.metadata)
      ? `${String(item.kind)} ${String(item.metadata.name)}`
      : inWords(item);
  return byName(list) ?? new Map(list.map(item => [keyOf(item), item]));
}

function listEdits(path: string[], from: unknown[], to: unknown[]): string[] {
  const [was, is] = [keyed(from), keyed(to)];
  const list = path.join(' of ');
  return [...new Set([...was.keys(), ...is.keys()])].flatMap(key => {
    const [before, after, name] = [was.get(key), is.get(key), String(key)];
    if (before !== undefined && after !== undefined)
      return edits([name, ...path.slice(1)], before, after);
    const item = before ?? after;
    const role = isObject(item) && item.role ? ` as ${inWords(item.role)}` : '';
    const quota =
      isObject(item) && Object.keys(item.quota ?? {}).length ? ` with ${inWords(item.quota)}` : '';
    return after === undefined
      ? `Removed ${name}${role} from ${list}`
      : `Added ${name} to ${list}${role}${quota}`;
  });
}

/** `path` starts with the innermost name. */
function edits(path: string[], from: unknown, to: unknown): string[] {
  if (JSON.stringify(from) === JSON.stringify(to)) return [];
  const [was, is] = [from ?? [], to ?? []];
  // A list that is left out may stand for all, so it is not the same as an empty one.
  const isWhole = (from ?? to) !== undefined && (from === undefined || to === undefined);
  const isOfText = [was, is].flat().every(each => !isObject(each));
  if (Array.isArray(was) && Array.isArray(is) && !(isWhole && isOfText))
    return listEdits(path, was, is);
  const maps = [from ?? {}, to ?? {}].filter(isObject).filter(each => !Array.isArray(each));
  const [before, after] = maps;
  if (before && after) {
    return Object.keys({ ...before, ...after }).flatMap(key =>
      edits(UNSPOKEN.includes(key) ? path : [nameInWords(key), ...path], before[key], after[key]),
    );
  }
  const what = path.join(' of ');
  const shown = to ?? from;
  const isSecret = typeof shown === 'string' && shown.startsWith('secret:');
  if (from === undefined) return [`Set ${what}${isSecret ? '' : ` to ${inWords(to)}`}`];
  if (to === undefined) return [`Removed ${what}${isSecret ? '' : `, which was ${inWords(from)}`}`];
  return [`Changed ${what}${isSecret ? '' : ` from ${inWords(from)} to ${inWords(to)}`}`];
}

/** A sentence for each thing that a write changed. Lists are compared by key. */
export function describeEdit(before: Resource, after: Resource): string[] {
  return [
    ...edits(['labels'], before.metadata.labels, after.metadata.labels),
    ...edits(['annotations'], before.metadata.annotations, after.metadata.annotations),
    ...edits(['source'], before.metadata.source, after.metadata.source),
    ...edits([], before.spec, after.spec),
  ];
}
