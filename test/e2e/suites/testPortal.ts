import { readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { projectKind } from '@atoll/backstage-plugin-atoll-common';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { project } from '../../integration/hub/documents';
import { ATOLLCTL } from '../../lab';
import { addressToOpen } from '../demo/addressToOpen';
import { seriousFindings } from '../demo/seriousFindings';

const HELLO = 'hello.demo-web.svc.clusterset.local';
const DETAILS = {
  Clusters: 'east',
  Projects: 'demo',
  Services: HELLO,
  Requests: 'demo-web/hello',
  Network: 'Details',
  Extensions: 'atoll-mesh',
};

export function testPortal(shared) {
  let demo, browser, admin, developer;

  beforeAll(async () => {
    ({ demo, browser } = shared);
    admin = await browser.signIn('admin');
    developer = await browser.signIn('developer', { permissions: ['clipboard-read'] });
  });
  afterAll(() => Promise.all([admin?.close(), developer?.close()]));

  const tab = (page, name) => page.getByRole('tab', { name }).click();

  test('a developer finds a service, copies its name by keyboard, and sees that their cluster reaches it', async () => {
    await developer.goto('/atoll/services');
    await developer.getByRole('searchbox').fill('hello.demo');
    await developer.waitForURL('**/services?services.q=hello.demo');
    await developer.getByRole('row', { name: HELLO }).waitFor();
    const focused = () => developer.evaluate('document.activeElement.ariaLabel');
    for (let presses = 0; presses < 12 && (await focused()) !== `Copy ${HELLO}`; presses++) {
      const isInTable = await developer.evaluate(
        'Boolean(document.activeElement.closest("table"))',
      );
      await developer.keyboard.press(isInTable ? 'ArrowRight' : 'Tab');
    }
    await developer.keyboard.press('Enter');
    expect(await developer.evaluate('navigator.clipboard.readText()')).toBe(HELLO);

    await developer.getByRole('link', { name: HELLO }).click();
    await developer.getByRole('button', { name: 'Cluster' }).click();
    await developer.getByRole('option', { name: 'east' }).click();
    await developer.getByText('Pods in east can call it').waitFor();

    const reach = async (user, from) =>
      (
        await demo.call(
          user,
          `/atoll/v1alpha1/resources/exportedservices/hello.demo-web.lab/views/reach?from=${from}`,
        )
      ).text();
    expect(await reach('developer', 'edge')).toContain('None of your projects is on edge');
    expect(await reach('admin', 'edge')).toContain('It is not in the cluster set lab');
  });

  test('search finds a service by its DNS name, and its consumer shows it', async () => {
    const best = async () =>
      (await (await demo.call('outsider', `/search/query?term=${HELLO}`)).json()).results?.[0]
        ?.document.location;
    await expect.poll(best).toBe('/catalog/default/resource/svc.lab.demo-web.hello');
    await developer.goto('/catalog/default/component/storefront');
    await developer
      .getByRole('region', { name: 'Services across clusters' })
      .getByText('Exported from west')
      .waitFor();
  });

  test('a developer is offered no action of an admin, and is told what they may not see', async () => {
    await developer.goto('/atoll/projects/demo');
    await developer.getByRole('meter', { name: 'pods' }).first().waitFor();
    await developer.getByRole('link', { name: 'demo-web' }).waitFor();
    expect(
      await developer
        .getByRole('button', { name: /Edit|More actions/ })
        .or(developer.getByRole('link', { name: 'New namespace' }))
        .count(),
    ).toBe(0);
    expect(await developer.getByRole('tab', { name: /Extensions|History/ }).count()).toBe(0);
    await developer.goto('/atoll/extensions');
    await developer.getByText('You have no access to this').waitFor();
    await developer.goto('/atoll/clusters/edge');
    await developer.getByText('You have no access to this').waitFor();
  });

  test("a table's page, order and filter come from the hub, and outlast a reload", async () => {
    const hub = await demo.portal.client('admin');
    const names = Array.from({ length: 12 }, (_, n) => `many-${n + 1}`);
    await hub.applyAll(names.map(name => project(name, { clusters: [] })));
    onTestFinished(() => Promise.all(names.map(name => hub.delete(projectKind, { name }))));
    await admin.goto('/atoll/projects');
    const table = admin.getByRole('region', { name: 'Projects' });
    const shown = () => table.getByRole('rowheader').allInnerTexts();
    await table.getByRole('searchbox').fill('many');
    await admin.waitForURL(/q=many/);
    await table.getByRole('columnheader', { name: 'Name' }).click();
    await admin.waitForURL(/sort=name/);
    await table.getByRole('button', { name: /next/i }).click();
    await expect.poll(shown).toEqual(['many-11', 'many-12']);
    const asked = admin.waitForRequest(
      /resources\/projects\?.*search=many.*sort=name&offset=10&limit=10/,
    );
    await admin.reload();
    await asked;
    await expect.poll(shown).toEqual(['many-11', 'many-12']);
  });

  test('a refusal shows at its field, and an accepted change reaches other open pages', async () => {
    await developer.goto('/atoll/overview');
    await developer.getByText('None has allocated 80%').waitFor();
    await admin.goto('/atoll/projects/demo/demo-web');
    const setPods = async pods => {
      await admin.getByRole('group', { name: 'cluster 1' }).getByLabel('Pods').fill(pods);
      await admin.keyboard.press('Enter');
    };
    await admin.getByRole('button', { name: 'Edit' }).click();
    await setPods('1,5');
    const field = admin.locator('input[aria-invalid=true]:focus');
    expect(await field.inputValue()).toBe('1,5');
    await admin.getByRole('alert').getByText('"1,5" is not a quantity').waitFor();
    expect(await seriousFindings(admin)).toEqual([]);
    await setPods('17');
    await developer.getByText('17 allocated of 20').waitFor();
    await admin.getByRole('button', { name: 'Edit' }).click();
    await setPods('');
    await developer.getByText('None has allocated 80%').waitFor();
  });

  test('a page follows signals, and waits on the feed again once it has missed one', async () => {
    const hub = await demo.portal.client('admin');
    const page = await browser.signIn('admin');
    onTestFinished(() => Promise.all([page.close(), hub.delete(projectKind, { name: 'heard' })]));
    let isCut = false;
    await page.routeWebSocket(/api\/signals/, socket =>
      socket.connectToServer().onMessage(message => isCut || socket.send(message)),
    );
    let waits;
    page.on('request', request => {
      if (request.url().includes('/changes?since=')) waits = request.url().includes('waitSeconds');
    });

    let made = 0;
    async function waitsAfterChange() {
      const description = `Change ${++made}`;
      await hub.applyAll([project('heard', { clusters: [], description })]);
      if (made === 1) await page.goto('/atoll/projects/heard');
      await page.getByText(description).waitFor();
      return waits;
    }
    await expect.poll(waitsAfterChange).toBe(false);
    isCut = true;
    await expect.poll(waitsAfterChange).toBe(true);
  });

  test('while the hub does not answer, a page says so and keeps its rows', async () => {
    await admin.goto('/atoll/clusters');
    await admin.getByRole('row', { name: 'west' }).waitFor();
    await admin.route('**/api/atoll/**', route => route.abort());
    await tab(admin, 'Extensions');
    await admin.getByText('The hub does not answer').first().waitFor();
    await tab(admin, 'Clusters');
    await admin.getByText('This may be out of date').waitFor();
    await admin.getByRole('row', { name: 'west' }).waitFor();
    await admin.unrouteAll();
    await admin.getByText('This may be out of date').waitFor({ state: 'hidden' });
  });

  test.each([
    ['light', 1280],
    ['dark', 400],
  ])(
    'no page has a serious accessibility finding or scrolls sideways: %s, %i pixels',
    async (colorScheme, width) => {
      await admin.emulateMedia({ colorScheme });
      await admin.setViewportSize({ width, height: 800 });
      onTestFinished(() => admin.setViewportSize({ width: 1280, height: 800 }));
      await admin.goto('/atoll');
      await admin.getByText('No export waits for you').waitFor();
      const findings = await seriousFindings(admin);
      for (const [name, first] of Object.entries(DETAILS)) {
        await tab(admin, name);
        const link = admin.getByRole('link', { name: first, exact: true }).last();
        await link.waitFor();
        findings.push(...(await seriousFindings(admin)));
        await link.click();
        await admin
          .getByRole('region', { name: /History|About/ })
          .first()
          .waitFor();
        findings.push(...(await seriousFindings(admin)));
      }
      await tab(admin, 'History');
      await admin.getByRole('grid').waitFor();
      findings.push(...(await seriousFindings(admin)));
      expect(findings).toEqual([]);
      expect(browser.pageErrors).toEqual([]);
    },
  );

  test('atollctl signs in through the portal, renews that by itself, and signs out', async () => {
    const env = { XDG_CONFIG_HOME: join(demo.lab.dir, 'config'), ATOLL_URL: '', ATOLL_TOKEN: '' };
    const atollctl = (...args) => execa('node', [ATOLLCTL, ...args], { env });
    const signingIn = atollctl('login', demo.portal.url, '--no-browser');
    await developer.goto(await addressToOpen(signingIn));
    await developer.getByRole('button', { name: 'Authorize' }).click();
    expect((await signingIn).stdout).toMatch(/user:default\/developer\nRoles: +developer of demo/);

    const file = join(env.XDG_CONFIG_HOME, 'atoll/login.json');
    expect((await stat(file)).mode & 0o777).toBe(0o600);
    const expire = async () =>
      JSON.stringify({ ...JSON.parse(await readFile(file, 'utf8')), expiresAt: 0 });
    await writeFile(file, await expire());
    expect((await atollctl('describe', 'project/demo')).stdout).toContain('team-shop');
    const kept = await expire();
    await atollctl('logout');
    await writeFile(file, kept);
    await expect(atollctl('whoami')).rejects.toThrow('Your sign-in cannot be renewed');
  });
}
