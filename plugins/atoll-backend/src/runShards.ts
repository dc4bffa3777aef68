import { ClusterConnections } from './clusters/ClusterConnections';
import { PlannerParts, Planners } from './planning/Planners';
import { keepLeases } from './shards/keepLeases';
import { ClusterWorkers, WorkerParts } from './workers/ClusterWorkers';

/**
 * Holds this replica's share of the shards, with a planner for each resource and a worker for each
 * cluster in them. Once `stopping` aborts, it ends their work and then hands the shards to the others.
 */
export async function runShards(
  parts: PlannerParts & WorkerParts & { connections: ClusterConnections },
  stopping: AbortSignal,
): Promise<void> {
  const { store, leases, connections, notices, logger } = parts;

  // All that was read came from a database that has since been replaced by an older one.
  store.cache.events.on('rewind', () => void leases.leave().catch(() => {}));
  leases.events.on('evicted', () =>
    logger.warn('This replica was silent for too long, and the others have taken its shards'),
  );
  leases.events.on('eviction', ({ host, pid, writer }) => {
    logger.warn(`The replica on ${host} (process ${pid}) is silent, so the others take its shards`);
    // The database ends the write by itself a little later.
    store.endWriteOf(writer).catch(() => {});
  });
  stopping.addEventListener('abort', () => {
    leases.end();
    connections.close();
  });
  const workers = new ClusterWorkers(parts);
  await Promise.all([
    new Planners(parts, workers).run(stopping),
    workers.run(stopping),
    keepLeases(leases, logger, stopping),
  ]);
  await notices.stop();
  await leases.leave().catch(() => {});
}
