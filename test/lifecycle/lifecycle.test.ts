import { afterAll, beforeAll } from 'vitest';
import { openDemo } from '../e2e/demo/openDemo';
import { openMesh } from '../e2e/mesh/openMesh';
import { testLifecycle } from './testLifecycle';
import { testRelease } from './testRelease';

const shared = {};

beforeAll(async () => {
  shared.demo = await openDemo({ beforePortal: lab => lab.cluster('edge').blockHost() });
  shared.mesh = await openMesh(shared.demo);
});
afterAll(() => shared.demo?.close());

testLifecycle(shared);
testRelease(shared);
