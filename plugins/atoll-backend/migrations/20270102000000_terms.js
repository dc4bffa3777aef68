/** @param {import('knex').Knex} knex */
exports.up = knex =>
  knex.schema.alterTable('replicas', table => {
    table
      .integer('term')
      .notNullable()
      .defaultTo(2500)
      .comment('How long its last beat holds, in ms');
  });

/** @param {import('knex').Knex} knex */
exports.down = knex => knex.schema.alterTable('replicas', table => table.dropColumn('term'));
