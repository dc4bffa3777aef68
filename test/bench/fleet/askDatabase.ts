import pg from 'pg';

/** The number in the column `answer` of the first row. */
export async function askDatabase({ host, port, user, password }, plugin, sql, values) {
  const client = new pg.Client({
    host,
    port,
    user,
    password,
    database: `backstage_plugin_${plugin}`,
  });
  await client.connect();
  const { rows } = await client.query(sql, values).finally(() => client.end());
  return Number(rows[0]?.answer);
}
