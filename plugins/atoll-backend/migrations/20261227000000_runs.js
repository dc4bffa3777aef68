/** @param {import('knex').Knex} knex */
exports.up = async knex => {
  await knex.schema.createTable('runs', table => {
    table.comment('Each time that a replica began to reconcile. The marks on clusters name these');
    table.increments('id');
    table.string('name').notNullable().unique();
    table.bigInteger('first_revision').notNullable();
  });
};

/** @param {import('knex').Knex} knex */
exports.down = knex => knex.schema.dropTable('runs');
