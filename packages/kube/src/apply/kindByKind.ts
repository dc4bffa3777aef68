import { KubeObject } from '../objects/KubeObject';

const AT_ONCE = 16;

/** Works on neighbours of one kind side by side. After a failure, it ends what is under way. */
export async function kindByKind(
  objects: KubeObject[],
  work: (object: KubeObject) => Promise<unknown>,
): Promise<void> {
  const batches: KubeObject[][] = [];
  for (const object of objects) {
    const last = batches.at(-1);
    if (last && last.length < AT_ONCE && last[0]?.kind === object.kind) last.push(object);
    else batches.push([object]);
  }
  for (const batch of batches) {
    const runs = batch.map(work);
    await Promise.allSettled(runs);
    await Promise.all(runs);
  }
}
