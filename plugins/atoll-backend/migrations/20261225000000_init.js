/** @param {import('knex').Knex} knex */
exports.up = async knex => {
  await knex.schema.createTable('revision', table => {
    table.comment('One row. Every write locks it first, which gives all writes one order');
    table.integer('id').primary();
    table.bigInteger('value').notNullable();
  });
  await knex('revision').insert({ id: 1, value: 0 });

  await knex.schema.createTable('resources', table => {
    table.string('kind').notNullable();
    table.string('project').notNullable().comment('Empty for a kind outside projects');
    table.string('name').notNullable();
    table.text('body').notNullable().comment('The resource as JSON');
    table.bigInteger('revision').notNullable().index().comment('Of the last change, status too');
    table.primary(['kind', 'project', 'name']);
  });

  await knex.schema.createTable('history', table => {
    table.bigInteger('revision').primary();
    table.string('kind').notNullable();
    table.string('project').notNullable();
    table.string('name').notNullable();
    table.string('verb').notNullable();
    table.text('actor').notNullable();
    table.string('time').notNullable();
    table.string('uid').notNullable();
    table.text('detail');
    table.text('before');
    table.text('after');
    table.index(['kind', 'project', 'name']);
  });

  await knex.schema.createTable('refusals', table => {
    table.comment('Refusals of access. They take no revision');
    table.increments('id');
    table.string('kind').notNullable();
    table.string('project').notNullable();
    table.string('name').notNullable();
    table.text('actor').notNullable();
    table.string('time').notNullable();
    table.text('detail').notNullable();
    table.index(['kind', 'project', 'name']);
  });

  await knex.schema.createTable('snapshots', table => {
    table.comment('The last good copy of what the hub reads from other plugins');
    table.string('name').primary();
    table.text('body').notNullable();
  });

  await knex.schema.createTable('credentials', table => {
    table.string('cluster').primary();
    table.string('key_id').notNullable();
    table.text('sealed').notNullable();
  });

  await knex.schema.createTable('join_tokens', table => {
    table.comment('Join commands that have not been used');
    table.string('cluster').primary();
    table.string('hash').notNullable().unique();
    table.string('expires_at').notNullable();
    table.text('issued_by').notNullable();
  });

  await knex.schema.createTable('connectors', table => {
    table.string('cluster').primary();
    table.string('key_hash').notNullable().unique();
    table.text('replica_url').comment('The replica that its tunnel last reached');
  });

  await knex.schema.createTable('notices', table => {
    table.text('owner').notNullable();
    table.text('key').notNullable();
    table.text('body').comment('Null once it is sent');
    table.primary(['owner', 'key']);
  });

  await knex.schema.createTable('deliveries', table => {
    table.comment('The objects that Atoll made on clusters. It deletes no others');
    table.text('owner').notNullable();
    table.string('part').notNullable();
    table.string('cluster').notNullable().index();
    table.text('object').notNullable();
    table.text('body').notNullable();
    table.primary(['owner', 'part', 'cluster', 'object']);
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async knex => {
  for (const table of [
    'deliveries',
    'notices',
    'connectors',
    'join_tokens',
    'credentials',
    'snapshots',
    'refusals',
    'history',
    'resources',
    'revision',
  ]) {
    await knex.schema.dropTable(table);
  }
};
