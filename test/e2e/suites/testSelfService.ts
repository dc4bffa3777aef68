import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { extensionInstall } from '../../integration/hub/documents';
import { fillTemplate, runTemplate } from '../demo/runTemplate';
import { seriousFindings } from '../demo/seriousFindings';

/** Someone with no role comes to have a project and a namespace, with no ticket. It leaves nothing behind. */
export function testSelfService(shared) {
  let admin, asker;

  beforeAll(async () => {
    admin = await shared.browser.signIn('admin');
    asker = await shared.browser.signIn('outsider');
  });
  afterAll(async () => {
    await Promise.all([admin?.close(), asker?.close()]);
    for (const name of ['labs', 'quick'])
      await shared.demo.atollctl('admin', [
        'delete',
        'project',
        name,
        '--cascade',
        '--yes',
        '--wait',
      ]);
  });

  const press = (page, name) =>
    page.getByRole('dialog').getByRole('button', { name, exact: true }).click();

  /** A menu that is still fading out has the same role. */
  const untilClosed = page => expect.poll(() => page.getByRole('dialog').count()).toBe(0);

  async function choose(page, name, option) {
    await page.getByRole('dialog').getByRole('button', { name }).first().click();
    await page.getByRole('option', { name: option }).click();
  }

  async function decide(title, verb, comment) {
    await admin.goto('/atoll/requests');
    const card = admin.getByRole('region', { name: title });
    await card.getByText(/The cluster has \d+ free of \d+/).waitFor();
    await card.getByRole('button', { name: verb }).click();
    await admin.getByLabel('Comment').fill(comment);
    await press(admin, verb);
    await card.waitFor({ state: 'hidden' });
  }

  test('someone with no role sees only what they can use, and asks for a project', async () => {
    await asker.goto('/atoll');
    await asker.getByRole('button', { name: 'Ask for a project' }).click();
    await asker.getByRole('textbox', { name: 'Project' }).fill('labs');
    await choose(asker, 'Owner', 'outsider');
    await asker.getByLabel('Reason').fill('To try things');
    await choose(asker, /Cluster/, 'east');
    await asker.getByLabel('Pods').fill('8');
    expect(await seriousFindings(asker)).toEqual([]);
    await press(asker, 'Submit');
    await asker.getByRole('link', { name: 'Follow the request' }).click();
    await asker.getByText('It awaits the approval of a platform admin').waitFor();
    expect(await asker.getByRole('tab').allInnerTexts()).toEqual(['Overview', 'Requests']);

    await decide('A new project, labs', 'Reject', 'Say more');
    await asker.getByText(/Rejected by admin, .*: Say more/).waitFor();
    await asker.getByRole('button', { name: 'Change', exact: true }).click();
    await press(asker, 'Submit');
    await asker.getByText('To ask again, change it').waitFor();
    await asker.getByLabel('Reason').fill('To try a queue');
    await press(asker, 'Submit');
    await press(asker, 'Done');
    await decide('A new project, labs', 'Approve', 'Go on');
    await asker.getByText(/Approved by admin, .*: Go on/).waitFor();
    await asker.getByRole('tab', { name: 'Projects' }).waitFor();
  });

  test('the form refuses a namespace over the budget, and leads to the request for more', async () => {
    await fillTemplate(asker, 'atoll-new-namespace', { Name: 'labs', Pods: '12' });
    await asker
      .getByText("Asked for 12 pods on east, but only 8 of the project's 8 is left")
      .waitFor();
    await asker.getByRole('button', { name: 'Review' }).click();
    await asker.getByText('The hub would refuse this').first().waitFor();
    await asker.getByRole('link', { name: 'Ask for the budget' }).click();
    expect(await asker.getByRole('dialog').getByLabel('Pods').inputValue()).toBe('12');
    await asker.getByLabel('Reason').fill('The queue is large');
    await press(asker, 'Submit');
    await decide('Budget for labs', 'Approve', 'Fine');
    const marks = { Labels: 'cost-centre=007', Annotations: 'example.com/call: Kim' };
    await runTemplate(asker, 'atoll-new-namespace', { Name: 'labs', Pods: '12', ...marks });
    await asker.getByText('On east').first().waitFor();
    const made = await shared.demo.lab.cluster('east').kubectl(['get', 'namespace/labs', '-ojson']);
    expect(JSON.parse(made).metadata).toMatchObject({
      labels: { 'cost-centre': '007' },
      annotations: { 'example.com/call': 'Kim' },
    });
  });

  test('members are offered by name, and a misspelt one is questioned before it is saved', async () => {
    const members = async () =>
      JSON.parse(
        await shared.demo.atollctl('admin', 'get namespace labs -p labs -ojson'.split(' ')),
      ).spec.members;
    await asker.goto('/atoll/projects/labs/labs');
    await asker.getByRole('button', { name: 'Members', exact: true }).click();
    await asker.getByRole('button', { name: 'Add a member' }).click();
    await asker.keyboard.type('user:default/develper');
    await asker.keyboard.press('Tab');
    await press(asker, 'Save');
    await asker.getByText('Is it spelt right?').waitFor();
    expect(await members()).toBeUndefined();

    const field = asker.getByRole('combobox', { name: 'User or group' });
    await field.fill('devel');
    const offered = () => field.evaluate(input => [...input.list.options].map(each => each.value));
    await expect.poll(offered).toEqual(['user:default/developer']);
    await field.fill('user:default/developer');
    await press(asker, 'Save');
    await untilClosed(asker);
    expect(await members()).toEqual([{ ref: 'user:default/developer', role: 'developer' }]);
  });

  test("deleting names the workloads, and the project's history keeps the namespace", async () => {
    await shared.demo.shell('east', 'labs', 'queue');
    await asker.goto('/atoll/projects/labs/labs');
    await asker.getByRole('button', { name: 'More actions' }).click();
    await asker.getByRole('menuitem', { name: 'Delete' }).click();
    await asker.getByRole('dialog').getByText('Pod queue').waitFor();
    await asker.getByLabel('Type labs to go on').fill('labs');
    await press(asker, 'Delete');
    await untilClosed(asker);
    await asker.goto('/atoll/projects/labs?changes.verb=delete');
    await asker
      .getByRole('row')
      .filter({ hasText: 'Project namespace' })
      .getByText('outsider')
      .waitFor();
  });

  test('a project from the template takes a namespace with the quota left empty', async () => {
    await runTemplate(admin, 'atoll-new-project', {
      Name: 'quick',
      Owner: ['team-shop'],
      Clusters: ['east'],
      'Pod budget': '20',
    });
    await admin.getByRole('button', { name: 'Open the project' }).click();
    await runTemplate(admin, 'atoll-new-namespace', { Project: ['quick'], Name: 'quick' });
    await admin.getByRole('button', { name: 'Open the project' }).click();
    await admin.getByText('5 allocated of 20').waitFor();
  });

  test('whoever would approve their own export is told what to set', async () => {
    await admin.goto('/atoll/requests/demo/hello');
    await admin.getByText(/Approved by admin/).waitFor();
    await admin.getByRole('button', { name: 'Change', exact: true }).click();
    await admin.getByText('must name another approver').waitFor();
  });

  test('an install that was rolled back shows the values that run, beside those that failed', async () => {
    const install = (values, ...flags) => {
      const spec = {
        extension: 'hello',
        cluster: 'west',
        namespace: 'greeting',
        values,
        rollBackAfterSeconds: values.image ? 1 : undefined,
      };
      return shared.demo.atollctl(
        'admin',
        ['apply', '-f-', ...flags],
        JSON.stringify(extensionInstall('greeting', spec)),
      );
    };
    await install({ text: 'Good' }, '--wait');
    await install({ text: 'Bad', image: 'atoll.local/missing:1' });
    await admin.goto('/atoll/extensions/installs/greeting');
    const panel = name => admin.getByRole('region', { name });
    await panel('Values that run').getByText('text: Good').waitFor({ timeout: 120_000 });
    await panel('Values that failed').getByText('text: Bad').waitFor();
    await shared.demo.atollctl('admin', 'delete extensioninstall greeting --yes --wait'.split(' '));
  });

  test("a dialog conflicts with someone's edit, and not with Atoll's own write", async () => {
    const hub = await shared.demo.portal.client('admin');
    const west = { name: 'west' };
    async function editWhile(meanwhile) {
      await admin.goto('/atoll/clusters/west');
      await admin.getByRole('button', { name: 'Edit', exact: true }).click();
      await admin.getByLabel('Description').fill(`At ${Date.now()}`);
      await meanwhile();
      await press(admin, 'Save');
    }
    await editWhile(() => hub.act(clusterKind, west, 'rotate'));
    await untilClosed(admin);
    const { spec } = await hub.get(clusterKind, west);
    await editWhile(() =>
      hub.apply(clusterKind, { metadata: west, spec: { ...spec, description: undefined } }),
    );
    await admin.getByText('has changed since you read it').waitFor();
  });
}
