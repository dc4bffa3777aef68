import { coreServices, createBackendModule } from '@backstage/backend-plugin-api';
import { AuthenticationError } from '@backstage/errors';
import {
  authProvidersExtensionPoint,
  createProxyAuthenticator,
  createProxyAuthProviderFactory,
} from '@backstage/plugin-auth-node';

const LOOPBACK = ['127.0.0.1', '::1', 'localhost'];

const authenticator = createProxyAuthenticator({
  defaultProfileTransform: async (user: string) => ({ profile: { displayName: user } }),
  initialize: ({ config }) => config.getStringArray('users'),
  async authenticate({ req }, users) {
    const user = req.header('x-demo-user') ?? '';
    // A page on another site can have its name point at loopback, but cannot hide that name.
    if (!LOOPBACK.includes(req.hostname))
      throw new AuthenticationError('Open the portal on loopback');
    if (!users.includes(user)) throw new AuthenticationError(`The users are: ${users.join(', ')}`);
    return { result: user };
  },
});

/** Signs in as any listed user with no password. It is off without `auth.providers.demo`. */
export const authModuleDemo = createBackendModule({
  pluginId: 'auth',
  moduleId: 'demo',
  register(env) {
    env.registerInit({
      deps: { config: coreServices.rootConfig, providers: authProvidersExtensionPoint },
      async init({ config, providers }) {
        if (!config.has('auth.providers.demo')) return;
        if (!LOOPBACK.includes(config.getOptionalString('backend.listen.host') ?? '')) {
          throw new Error(
            'The demo sign-in has no passwords, so backend.listen.host must be loopback',
          );
        }
        providers.registerProvider({
          providerId: 'demo',
          factory: createProxyAuthProviderFactory({
            authenticator,
            signInResolver: ({ result: name }, context) =>
              context.signInWithCatalogUser({ entityRef: { name } }),
          }),
        });
      },
    });
  },
});
