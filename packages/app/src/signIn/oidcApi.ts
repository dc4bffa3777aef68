import { OAuth2 } from '@backstage/core-app-api';
import {
  ApiBlueprint,
  BackstageIdentityApi,
  configApiRef,
  createApiRef,
  discoveryApiRef,
  oauthRequestApiRef,
  ProfileInfoApi,
  SessionApi,
} from '@backstage/frontend-plugin-api';

export const OIDC_PROVIDER = { id: 'oidc', title: 'Single sign-on' };

export const oidcApiRef = createApiRef<ProfileInfoApi & BackstageIdentityApi & SessionApi>({
  id: 'app.oidc',
});

export const oidcApi = ApiBlueprint.make({
  name: 'oidc',
  params: define =>
    define({
      api: oidcApiRef,
      deps: {
        configApi: configApiRef,
        discoveryApi: discoveryApiRef,
        oauthRequestApi: oauthRequestApiRef,
      },
      factory: apis =>
        OAuth2.create({
          ...apis,
          provider: { ...OIDC_PROVIDER, icon: () => null },
          environment: apis.configApi.getOptionalString('auth.environment'),
          defaultScopes: ['openid', 'profile', 'email'],
        }),
    }),
});
