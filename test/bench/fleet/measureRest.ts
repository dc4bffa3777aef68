import { readFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { waitFor } from '../../lab';
import { askDatabase } from './askDatabase';

const LONG = { timeoutMs: 1_200_000 };

export const cpuSeconds = async pid =>
  (await readFile(`/proc/${pid}/stat`, 'utf8'))
    .split(' ')
    .slice(13, 15)
    .reduce((sum, ticks) => sum + ticks / 100, 0);

const mebibytes = async (pid, field) =>
  Math.round(
    new RegExp(`${field}:\\s+(\\d+)`).exec(await readFile(`/proc/${pid}/status`, 'utf8'))[1] / 1024,
  );

/** It asks the database, since a large fleet's metrics are too much work to poll. */
export const untilShared = ({ postgres }, replicas) =>
  waitFor(
    'an even share of the shards',
    async () =>
      (await askDatabase(
        postgres,
        'atoll',
        `select sum(held) as answer from (
           select count(*) as held from shards join replicas on holder = name
           where split_part(holder, ' ', 2) = any($1) group by holder) as shares
         where held between $2 and $2 + 1`,
        [replicas.map(each => `${each.pid}`), Math.floor(256 / replicas.length)],
      )) === 256,
    LONG,
  );

/** Gives a function that says what has been written since. */
export async function countWrites({ simulated, admin, postgres }) {
  const counts = async () => [
    (await simulated.control()).writes,
    (await admin.changes({})).revision,
  ];
  const before = await counts();
  const transaction = await askDatabase(postgres, 'catalog', 'select txid_current() as answer');
  return async () => {
    const [writes, changes] = (await counts()).map((count, at) => count - before[at]);
    const entities = await askDatabase(
      postgres,
      'catalog',
      `select count(*) as answer from refresh_state r left join final_entities f using (entity_id)
       where r.location_key like 'atoll%' and greatest(r.xmin::text::bigint, f.xmin::text::bigint) > $1`,
      [transaction],
    );
    const orders = await askDatabase(
      postgres,
      'atoll',
      'select count(*) as answer from orders where xmin::text::bigint > $1',
      [transaction],
    );
    return `${writes} writes to simulated clusters, ${changes} to resources, ${orders} to orders and reports, ${entities} to entities`;
  };
}

/** Gives a function that waits until as many collections are watched as now. */
async function noteWatches({ simulated }) {
  const { watched } = await simulated.control();
  return () =>
    waitFor('the watches', async () => (await simulated.control()).watched >= watched, LONG);
}

/** Until it has looked at all that it took over, and uses less than half a core for a second. */
export async function untilCalm(portal) {
  const isCalm = async () => {
    const before = await cpuSeconds(portal.pid);
    await delay(1000);
    return (await cpuSeconds(portal.pid)) - before < 0.5;
  };
  const isDone = async () =>
    (await isCalm()) && !(await portal.metric('atoll_backlog')) && isCalm();
  await waitFor('the hub to calm down', isDone, LONG);
}

export async function measureRestart(fleet) {
  const { portal } = fleet;
  const written = await countWrites(fleet);
  const untilAllWatched = await noteWatches(fleet);
  await portal.stop();
  const started = Date.now();
  const seconds = () => `${((Date.now() - started) / 1000).toFixed(1)} s`;
  await portal.start();
  const figures = { 'Restart, until the API answers': seconds() };
  await untilAllWatched();
  figures['Restart, until every cluster is watched'] = seconds();
  await untilCalm(portal);
  figures['Restart, until all is checked again'] =
    `${seconds()}, ${await written()}, at most ${await mebibytes(portal.pid, 'VmHWM')} MiB`;
  return figures;
}

export async function measureIdle(fleet, seconds = 60, replicas = [fleet.portal]) {
  const pids = replicas.map(each => each.pid);
  const [written, before] = [await countWrites(fleet), await Promise.all(pids.map(cpuSeconds))];
  await delay(seconds * 1000);
  const loads = pids.map(async (pid, n) => {
    const percent = ((((await cpuSeconds(pid)) - before[n]) * 100) / seconds).toFixed(1);
    return `${percent}% of a core and ${await mebibytes(pid, 'VmRSS')} MiB`;
  });
  return { Idle: `${(await Promise.all(loads)).join(', ')}; ${await written()}` };
}
