const SHARDS = 256;

/** @param {import('knex').Knex} knex */
exports.up = async knex => {
  await knex.schema.createTable('replicas', table => {
    table.comment('The replicas that run. One whose beat stands still is deleted by another');
    table.string('name').primary();
    table.bigInteger('beat').notNullable();
  });

  await knex.schema.createTable('shards', table => {
    table.integer('id').primary();
    table.string('holder').comment('It is free unless this names a row of replicas');
    table.integer('fence').notNullable().comment('It rises with each new holder');
  });
  await knex('shards').insert(Array.from({ length: SHARDS }, (_, id) => ({ id, fence: 0 })));

  await knex.schema.createTable('orders', table => {
    table.comment('What each resource wants on each cluster, and what the worker there reports');
    table.text('id').primary();
    table.text('owner').notNullable().index();
    table.text('cluster').notNullable().index();
    table.text('task').notNullable();
    table.text('part').notNullable();
    table.text('version').comment('A fingerprint of the input. Null while there is none');
    table.text('input').comment('Encrypted');
    table.bigInteger('ordered_at').notNullable().defaultTo(0);
    table.integer('is_dropped').notNullable().defaultTo(0).comment('Its worker then deletes it');
    table.text('report').comment('Encrypted');
    table.text('answered').comment('The version that the report is for');
    for (const side of ['worker', 'planner']) {
      table.integer(`${side}_shard`).notNullable().defaultTo(0);
      table.text(`${side}_due`).comment(`Set, to a random text, until the ${side} has noticed`);
      table.index(`${side}_shard`, `orders_${side}_due`, {
        predicate: knex.whereNotNull(`${side}_due`),
      });
    }
  });

  // An order with no input changes nothing on its cluster, and tells its planner what to take back.
  await knex.raw(`
    insert into orders (id, owner, cluster, task, part)
    select distinct cluster || ' deliver ' || owner || ' ' || part, owner, cluster, 'deliver', part
    from deliveries`);

  // A replica from before this led alone, under an advisory lock, and must not go on beside the
  // workers. It loses that lock here, and cannot lead again without the table's old name.
  await knex.schema.renameTable('runs', 'starts');
  if (knex.client.dialect === 'postgresql') {
    await knex.raw(`
      select pg_terminate_backend(pid) from pg_locks
      where locktype = 'advisory' and granted and pid <> pg_backend_pid()
        and database = (select oid from pg_database where datname = current_database())
        and ((classid::bigint << 32) | objid::bigint) = hashtext('atoll ' || current_schema())`);
  }
};

/** @param {import('knex').Knex} knex */
exports.down = async knex => {
  await knex.schema.renameTable('starts', 'runs');
  for (const table of ['orders', 'shards', 'replicas']) await knex.schema.dropTable(table);
};
