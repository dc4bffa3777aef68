import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { seriousFindings } from '../demo/seriousFindings';

const READS = /\/api\/atoll\/v1alpha1\/(resources|history)/;
const EMPTY = {
  Clusters: 'There are no clusters yet',
  Projects: 'There are no projects yet',
  Services: 'No service is exported',
  Requests: 'have asked for no exports',
  Network: 'There is none that you may see',
  Extensions: 'Nothing is installed yet',
  History: 'Nothing has changed yet',
};
const refusal = (status, message) => route =>
  route.fulfill({ status, json: { error: { message } } });

/** By page, the buttons that open a dialog. None is in a table, which moves the focus by itself. */
const DIALOGS = {
  clusters: ['Register', 'Import', 'Adopt', 'Create'],
  'clusters/east': ['Edit', 'Install'],
  'projects/demo': ['Edit the budget', 'Edit members', 'Edit the policy'],
  'projects/demo/demo-web': ['Kubeconfig', 'Members', 'Edit'],
  'requests/demo/hello': ['Change', 'Revoke'],
  'network/lab': ['Edit', 'Diagnose'],
};

/** The hub's answers are the test's own here. */
export function testPageStates(shared) {
  let page;

  beforeAll(async () => {
    page = await shared.browser.signIn('admin', { colorScheme: 'dark' });
    await page.setViewportSize({ width: 400, height: 800 });
  });
  afterEach(() => page.unrouteAll());
  afterAll(() => page?.close());

  test.each([
    ['loading', () => {}, main => main.getByRole('status', { name: 'Loading' })],
    [
      'empty',
      route => route.fulfill({ json: { items: [], total: 0 } }),
      (main, name) => main.getByText(EMPTY[name]),
    ],
    ['refused', refusal(403, 'Not for you'), main => main.getByText('Not for you')],
    ['failed', refusal(503, 'It is down'), main => main.getByRole('alert').getByText('It is down')],
  ])('each page says when it is %s', async (_, answer, sign) => {
    await page.route(READS, answer);
    await page.goto('/atoll/clusters');
    for (const name of Object.keys(EMPTY)) {
      await page.getByRole('tab', { name }).click();
      await sign(page.getByRole('tabpanel', { name }), name).first().waitFor();
    }
    expect(shared.browser.pageErrors).toEqual([]);
  });

  test('each dialog opens and closes by keyboard, fits 400 pixels, and has no serious finding', async () => {
    const findings = [];
    for (const [path, names] of Object.entries(DIALOGS)) {
      await page.goto(`/atoll/${path}`);
      for (const name of names) {
        const button = page.getByRole('button', { name, exact: true }).first();
        await button.press('Enter');
        await page.locator('[role=dialog]:focus-within').waitFor();
        findings.push(...(await seriousFindings(page)));
        const { x, width } = await page.getByRole('dialog').boundingBox();
        expect(x >= 0 && x + width <= 400, name).toBe(true);
        await page.keyboard.press('Escape');
        await button.and(page.locator(':focus')).waitFor();
      }
    }
    expect(findings).toEqual([]);
  });

  test('an open dialog fills in as its data arrives', async () => {
    const { promise: isLet, resolve: letThrough } = Promise.withResolvers();
    await page.route(/resources\/clusters\?/, route => isLet.then(() => route.continue()));
    await page.goto('/atoll/projects/demo');
    await page.getByRole('button', { name: 'Edit the budget' }).click();
    await page.getByRole('dialog').waitFor();
    letThrough();
    await page
      .getByRole('group', { name: 'cluster 1' })
      .getByRole('button', { name: 'east' })
      .waitFor();
  });
}
