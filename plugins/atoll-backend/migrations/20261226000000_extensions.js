/** @param {import('knex').Knex} knex */
exports.up = async knex => {
  await knex.schema.createTable('charts', table => {
    table.comment(
      'Each chart version that the hub has seen, so that a pinned one outlasts its source',
    );
    table.string('name').notNullable();
    table.string('version').notNullable();
    table.binary('archive').notNullable();
    table.primary(['name', 'version']);
  });

  await knex.schema.createTable('secrets', table => {
    table.comment('Secret values. A spec holds only the reference');
    table.string('reference').primary();
    table.string('key_id').notNullable();
    table.text('sealed').notNullable();
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async knex => {
  await knex.schema.dropTable('secrets');
  await knex.schema.dropTable('charts');
};
