import { once } from 'node:events';
import Provider from 'oidc-provider';
import { freePort } from '../lab';

export const CLIENT = { id: 'portal', secret: 'a-secret-that-only-this-test-uses' };

/** An OpenID Connect provider that signs anyone in, as `<name>@example.com`. */
export async function serveSignIn(host, portalUrl) {
  const port = await freePort();
  const issuer = `http://${host}:${port}`;
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: CLIENT.id,
        client_secret: CLIENT.secret,
        grant_types: ['authorization_code', 'refresh_token'],
        redirect_uris: [`${portalUrl}/api/auth/oidc/handler/frame`],
      },
    ],
    claims: { email: ['email', 'email_verified'], profile: ['name'] },
    issueRefreshToken: () => true,
    findAccount: (_, accountId) => ({
      accountId,
      claims: () => ({
        sub: accountId,
        name: accountId,
        email: `${accountId}@example.com`,
        email_verified: true,
      }),
    }),
  });
  // Its forms ask for a font from the internet.
  provider.use(async (context, next) => {
    await next();
    context.set('content-security-policy', "default-src 'self' 'unsafe-inline'");
  });
  const server = provider.listen(port, host);
  await once(server, 'listening');
  return { metadataUrl: `${issuer}/.well-known/openid-configuration`, close: () => server.close() };
}
