import { DatabaseManager } from '@backstage/backend-defaults/database';
import {
  coreServices,
  createServiceFactory,
  createServiceRef,
} from '@backstage/backend-plugin-api';

const LOCK = "hashtext('atoll first start')";
/** A replica that hangs in its start delays the others for this long. */
const PATIENCE = '2min';

/**
 * Lets one replica start alone on an empty database. When several make a plugin's tables at once,
 * Knex can leave two rows in its lock table, and then none starts again. Root services come before all plugins.
 */
export const firstStartServiceFactory = createServiceFactory({
  service: createServiceRef<boolean>({ id: 'portal.first-start', scope: 'root' }),
  deps: {
    config: coreServices.rootConfig,
    logger: coreServices.rootLogger,
    lifecycle: coreServices.rootLifecycle,
  },
  async factory({ config, logger, lifecycle }) {
    if (config.getOptionalString('backend.database.client') !== 'pg') return true;
    const db = await DatabaseManager.fromConfig(config, {
      rootLogger: logger,
      rootLifecycle: lifecycle,
    })
      .forPlugin('atoll', { logger, lifecycle })
      .getClient();
    if ((db.client as { dialect: string }).dialect !== 'postgresql') return true;

    const turn = await db.transaction();
    await turn.raw(`set local idle_in_transaction_session_timeout = '${PATIENCE}'`);
    await turn.raw(`select pg_advisory_xact_lock(${LOCK})`);
    const end = async () => void (await turn.rollback());
    if (await turn.schema.hasTable('revision')) await end();
    else lifecycle.addStartupHook(end);
    return true;
  },
});
