import { spawn } from 'node:child_process';
import { AtollClient } from '@atoll/backstage-plugin-atoll-common';
import { messageOf } from '@atoll/kube';
import { Command } from 'commander';
import {
  chosenHub,
  connectToHub,
  parseHubUrl,
  RENEW_BEFORE_MS,
  savedToken,
} from '../hub/connectToHub';
import { awaitRedirect } from '../login/awaitRedirect';
import { revoke, startAuthorization } from '../login/portalOAuth';
import { forgetLogin, readLogin, saveLogin } from '../login/savedLogin';
import { formatTable } from '../output/formatTable';

async function printCaller(hub: AtollClient, url: string): Promise<void> {
  const { ref, platformRole, projects } = await hub.me();
  const roles = [
    ...(platformRole ? [`platform ${platformRole}`] : []),
    ...projects.map(({ name, role }) => `${role} of ${name}`),
  ];
  console.log(
    formatTable([
      ['Portal:', url],
      ['Signed in as:', ref],
      ['Roles:', roles.join(', ') || 'none'],
    ]),
  );
}

function openBrowser(page: string): void {
  const opener = { darwin: 'open', win32: 'explorer' }[process.platform as string] ?? 'xdg-open';
  // The address is printed too, so a missing opener is no failure.
  spawn(opener, [page], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

const loginCommand = new Command('login')
  .description("Signs in as yourself, through the portal's own sign-in in a browser")
  .argument('[url]', "the portal's address. Default: ATOLL_URL, or the last one")
  .option('--no-browser', 'only print the address to open')
  .action(async (given: string | undefined, { browser }: { browser: boolean }) => {
    const url = parseHubUrl(given ?? chosenHub());
    const { page, state, finish } = await startAuthorization(url);
    const redirected = await awaitRedirect(state, () => {
      console.error(
        `Open ${page}\nIf the browser is on another machine, paste here the address that it ends at.`,
      );
      if (browser) openBrowser(page);
    });
    const login = await finish(redirected);
    saveLogin(login);
    await printCaller(connectToHub(url, login.accessToken), url);
    if (process.env.ATOLL_TOKEN)
      console.error('warning: ATOLL_TOKEN is set, and is used until you unset it');
  });

const logoutCommand = new Command('logout')
  .description('Ends the sign-in, here and at the portal')
  .action(async () => {
    const login = readLogin();
    forgetLogin();
    if (login?.refreshToken) {
      await revoke(login, login.refreshToken).catch((error: unknown) => {
        console.error(`warning: the portal was not told: ${messageOf(error)}`);
      });
    }
    console.log(login ? `Signed out of ${login.url}` : 'You were not signed in');
  });

const whoamiCommand = new Command('whoami')
  .description('Shows the portal, who you are there, and your roles')
  .action(() => printCaller(connectToHub(), parseHubUrl(chosenHub())));

const tokenCommand = new Command('token')
  .description('Gives kubectl your sign-in. A kubeconfig that goes through the hub runs this')
  .argument('[url]', "the portal's address. Default: ATOLL_URL, or the last one")
  .action(async (url: string | undefined) => {
    const given = process.env.ATOLL_TOKEN?.trim();
    const token = given || (await savedToken(parseHubUrl(url ?? chosenHub())));
    const expiresAt = given ? undefined : readLogin()?.expiresAt;
    const expirationTimestamp = expiresAt && new Date(expiresAt - RENEW_BEFORE_MS).toISOString();
    const type = { apiVersion: 'client.authentication.k8s.io/v1beta1', kind: 'ExecCredential' };
    console.log(JSON.stringify({ ...type, status: { token, expirationTimestamp } }));
  });

export const loginCommands = [loginCommand, logoutCommand, whoamiCommand, tokenCommand];
