import { demoOf } from '../e2e/demo/openDemo';
import { openMesh } from '../e2e/mesh/openMesh';

let opened;

/** The pods that the benchmarks of the dataplane share. */
export function benchedMesh(lab, portal) {
  if (lab.mode !== 'full') throw new Error('This benchmark needs the full lab, which needs root');
  return (opened ??= openMesh(demoOf(lab, portal)));
}
