import { shuffle, sortBy } from 'lodash';

/** Its cluster, its task and the first word of its part. Orders that agree in these mostly share their watches. */
function sortOf(id: string): string {
  const [cluster, task, , part] = id.split(' ');
  return `${cluster} ${task} ${part}`;
}

/** One order of each sort comes first, so that all watches start early. Then all sorts advance at the same pace. */
export function spreadOrders(ids: string[]): string[] {
  const placed = [...Map.groupBy(ids, sortOf).values()].flatMap(alike =>
    shuffle(alike).map((id, at) => ({ id, share: at / alike.length })),
  );
  return sortBy(placed, 'share').map(each => each.id);
}
