import { SignInPage } from '@backstage/core-components';
import { configApiRef, useApi } from '@backstage/core-plugin-api';
import { SignInPageProps } from '@backstage/plugin-app-react';
import { DemoSignInPage } from './DemoSignInPage';
import { OIDC_PROVIDER, oidcApiRef } from './oidcApi';

/** The lab's users where there are any, and else OpenID Connect. */
export function PortalSignInPage(props: SignInPageProps) {
  const users = useApi(configApiRef).getOptionalStringArray('auth.providers.demo.users');
  if (users) return <DemoSignInPage {...props} users={users} />;
  const provider = {
    ...OIDC_PROVIDER,
    message: "With your organization's account",
    apiRef: oidcApiRef,
  };
  return <SignInPage {...props} provider={provider} />;
}
