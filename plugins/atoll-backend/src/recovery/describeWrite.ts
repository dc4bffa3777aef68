import { listSome } from '@atoll/backstage-plugin-atoll-node';
import { describeObject, isSubset, KubeObject } from '@atoll/kube';

const MAX_VALUE_LENGTH = 300;

const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const show = (value: unknown) => JSON.stringify(value)?.slice(0, MAX_VALUE_LENGTH) ?? 'nothing';

/** The names say enough of a binding's subjects. */
const brief = (value: unknown): unknown =>
  Array.isArray(value) ? value.map((item: unknown) => (isMap(item) && item.name) || item) : value;

function changesOf(wanted: unknown, live: unknown, path: string[], isSecret: boolean): string[] {
  if (isSubset(wanted, live)) return [];
  if (isMap(wanted)) {
    return Object.entries(wanted).flatMap(([key, value]) =>
      changesOf(value, isMap(live) ? live[key] : undefined, [...path, key], isSecret),
    );
  }
  const field = path.join('.');
  return [isSecret ? field : `${field} from ${show(brief(live))} to ${show(brief(wanted))}`];
}

/** What applying `wanted` would do, for a person. A Secret's values are left out. */
export function describeWrite(wanted: KubeObject, live: KubeObject | undefined): string {
  if (!live) return `Create ${describeObject(wanted)}`;
  const changes = changesOf(wanted, live, [], wanted.kind === 'Secret');
  return `Change ${describeObject(wanted)}: ${listSome(changes) || 'fields that Atoll no longer sets'}`;
}
