import { Knex } from 'knex';

const OLDEST_POSTGRES = 14;
const ON_DISK = `backend:
  database:
    plugin:
      atoll:
        client: better-sqlite3
        connection: { directory: /var/lib/backstage }`;

/** One connection to PostgreSQL, outside the pool. */
interface Session {
  query<Row>(sql: string): Promise<{ rows: Row[] }>;
  end(): Promise<void>;
}

interface Driver {
  dialect: string;
  acquireRawConnection(): Promise<Session>;
}

export const driverOf = (db: Knex) => db.client as Driver;

/** It is empty for a database in memory. */
export async function sqliteFileOf(db: Knex): Promise<string> {
  const files = await db.raw<{ name: string; file: string }[]>('pragma database_list');
  return files.find(each => each.name === 'main')?.file ?? '';
}

/** A pooler that lends a server's session for one transaction hands the first one's to the second. */
async function checkSessions(first: Session, second: Session): Promise<void> {
  const ask = async (session: Session, sql: string) =>
    (await session.query<{ answer: string }>(`select ${sql}::text as answer`)).rows[0]?.answer ??
    '';
  const version = await ask(first, "current_setting('server_version')");
  if (parseInt(version, 10) < OLDEST_POSTGRES)
    throw new Error(`Atoll needs PostgreSQL ${OLDEST_POSTGRES} or later, and this is ${version}`);

  const ids = [];
  for (const session of [first, second, second, first])
    ids.push(await ask(session, 'pg_backend_pid()'));
  if (ids[0] === ids[1] || ids[0] !== ids[3] || ids[1] !== ids[2]) {
    throw new Error(
      "Atoll's database is behind a pooler that shares sessions, which Atoll is not tested with. Connect to PostgreSQL itself, or set PgBouncer's pool_mode to session",
    );
  }
}

/** Refuses a database that would lose Atoll's data, or its locks. */
export async function checkDatabase(db: Knex): Promise<void> {
  const driver = driverOf(db);
  if (driver.dialect === 'sqlite3') {
    if (await sqliteFileOf(db)) return;
    throw new Error(
      `Atoll's database is in memory, so a restart would forget every cluster. Use PostgreSQL, or add this to app-config.yaml:\n\n${ON_DISK}\n`,
    );
  }
  if (driver.dialect !== 'postgresql') {
    throw new Error(
      `Atoll keeps its data in PostgreSQL or SQLite, and not in ${driver.dialect}. Give it one of those under backend.database.plugin.atoll`,
    );
  }
  const first = await driver.acquireRawConnection();
  try {
    const second = await driver.acquireRawConnection();
    await checkSessions(first, second).finally(() => second.end());
  } finally {
    await first.end();
  }
}
