import { expect, test } from 'vitest';
import { planAgents } from './planAgents';

const OLD = { version: '0.1.0', image: 'agent:old' };
const NEW = { version: '0.2.0', image: 'agent:new' };

const install = ({ version, image }, reason = 'Ready') => ({
  metadata: { generation: 1 },
  spec: { version, values: { image } },
  status: {
    observedGeneration: 1,
    conditions: [
      { type: 'Ready', status: reason === 'Ready' ? 'True' : 'False', reason, message: 'why' },
    ],
  },
});

function plan(installs, agents) {
  const clusters = ['a', 'b', 'c', 'newcomer'];
  const set = { spec: { clusters, agents }, status: { agents: OLD } };
  const { agentsOf, ...rest } = planAgents(
    set,
    new Map(installs.map((each, at) => [clusters[at], each])),
    NEW,
  );
  return { ...rest, images: clusters.map(name => agentsOf(name).image.slice(6)).join() };
}

test('a newer hub changes no member, and a newcomer gets what the others run', () => {
  expect(plan([install(OLD), install(OLD), install(OLD)])).toEqual({
    pinned: OLD,
    images: 'old,old,old,old',
  });
});

test('an upgrade changes one member, and the next when that one is ready', () => {
  expect(plan([install(OLD), install(OLD), install(OLD)], NEW).images).toBe('new,old,old,old');
  expect(plan([install(NEW, 'Installing'), install(OLD), install(OLD)], NEW).images).toBe(
    'new,old,old,old',
  );
  expect(plan([install(NEW), install(OLD), install(OLD)], NEW).images).toBe('new,new,old,old');
  expect(plan([install(NEW), install(NEW), install(NEW)], NEW)).toEqual({
    pinned: NEW,
    images: 'new,new,new,new',
  });
});

test('a member that is broken already goes first', () => {
  expect(plan([install(OLD), install(OLD), install(OLD, 'Failed')], NEW).images).toBe(
    'old,old,new,old',
  );
});

test('a rollback stops it, and taking the upgrade back mends that member first', () => {
  const stopped = [install(NEW), install(NEW, 'RolledBack'), install(OLD)];
  expect(plan(stopped, NEW)).toMatchObject({
    images: 'new,new,old,old',
    upgrade: { reason: 'RolledBack', message: 'Stopped with 1 of 3 done. b: why' },
  });
  expect(plan(stopped, OLD).images).toBe('new,old,old,old');
});
