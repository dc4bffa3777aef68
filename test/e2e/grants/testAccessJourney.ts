import { afterAll, beforeAll, expect, test } from 'vitest';
import { runTemplate } from '../demo/runTemplate';
import { NAME } from '../mesh/openMesh';

/** It starts with `billing` revoked, and with `ads` revoked and refused. */
export function testAccessJourney(shared) {
  let owner, asker;

  beforeAll(async () => {
    owner = await shared.browser.signIn('owner');
    asker = await shared.browser.signIn('outsider');
    await shared.demo.atollctl('outsider', 'delete access echo-wires -p billing --wait'.split(' '));
  });
  afterAll(() => Promise.all([owner?.close(), asker?.close()]));

  const diagnose = (user, from) =>
    shared.demo.atollctl(user, ['diagnose', '--service=echo.wires', `--from=${from}`]);

  test('diagnose says which grant admits a namespace, or what to ask for', async () => {
    expect(await diagnose('admin', 'east/wires')).toContain(
      'ExportRequest "echo" of project "wires" admits wires',
    );
    await expect(diagnose('outsider', 'east/billing')).rejects.toThrow(
      'An admin of project "billing" asks with an AccessRequest for echo.wires from east',
    );
    await expect(diagnose('outsider', 'east/wires')).rejects.toThrow(
      'None of your projects has wires',
    );
  });

  test('someone with no role in the project asks on the entity, and the owner approves from the inbox', async () => {
    const { demo, teams } = shared;
    await asker.goto('/catalog/default/resource/svc.lab.wires.echo');
    await asker.getByText('billing has no grant to call it from east').waitFor();
    await asker.getByRole('button', { name: 'Request access' }).click();
    await asker.getByRole('textbox', { name: 'Reason' }).fill('Invoices need it');
    await asker.getByRole('dialog').getByRole('button', { name: 'Request access' }).click();
    await asker.getByText('billing has asked to call it from east').waitFor();

    await owner.goto('/atoll/requests');
    const card = owner.getByRole('region', { name: 'billing asks to call echo.wires' });
    await card.getByText('Invoices need it').waitFor();
    await card.getByRole('button', { name: 'Approve' }).click();
    await owner.getByRole('dialog').getByRole('button', { name: 'Approve' }).click();
    await asker.getByText('billing can call it from east').waitFor();
    await asker.getByText(`${NAME}:7000`).waitFor();
    await expect.poll(() => teams.billing.seenBy(NAME)).toBe(teams.billing.ip);
    expect(await diagnose('outsider', 'east/billing')).toContain(
      'AccessRequest "echo-wires" of project "billing"',
    );
    await expect
      .poll(async () => (await demo.entity('system/default/billing')).relations)
      .toContainEqual({ type: 'dependsOn', targetRef: 'resource:default/svc.lab.wires.echo' });
  });

  test('the owner sees who calls and who was refused, and whom a revocation cuts off', async () => {
    const { mesh, teams } = shared;
    await owner.goto('/atoll/services/echo.wires.lab');
    const panel = owner.getByRole('region', { name: 'Who calls it' });
    await panel
      .getByRole('listitem')
      .filter({ hasText: 'admits billing' })
      .getByText('billing on east, last')
      .waitFor();
    await panel
      .getByRole('listitem')
      .filter({ hasText: 'Refused' })
      .getByText('ads on east')
      .waitFor();
    await panel.getByRole('link', { name: 'An access request' }).click();
    await owner.getByRole('button', { name: 'Revoke' }).click();
    await owner.getByRole('dialog').getByText('billing on east, last').waitFor();

    expect(
      await shared.demo.atollctl('outsider', 'describe access echo-wires -p billing'.split(' ')),
    ).not.toContain('ads on');
    const { node } = teams.billing;
    const metrics = [
      'curl',
      '--silent',
      '--noproxy',
      '*',
      `http://${mesh.east.node(node).address}:4806/metrics`,
    ];
    await expect
      .poll(() => mesh.east.exec(node, metrics))
      .toMatch(/^atoll_call_packets_total\S+project="billing",verdict="admitted"} [1-9]/m);
  });

  test("the templates ask for access, and propose the asker's own project for an export", async () => {
    await shared.demo.atollctl('outsider', 'delete access echo-wires -p billing --wait'.split(' '));
    await runTemplate(asker, 'atoll-request-access', {
      Service: ['echo.wires'],
      Reason: 'Once more',
    });
    await asker.getByRole('button', { name: 'Follow the request' }).click();
    await asker.getByText('It awaits the approval of an admin of project "wires"').waitFor();

    await runTemplate(owner, 'atoll-export-service', {
      ...{ Project: ['wires'], Service: 'echo-two', 'Export from': ['west'] },
      Reason: 'To see the default',
    });
    await owner.getByRole('button', { name: 'Follow the request' }).waitFor();
    const request = await shared.demo.atollctl(
      'owner',
      'get request echo-two -p wires -o json'.split(' '),
    );
    expect(JSON.parse(request).spec.projects).toEqual(['wires']);
  });
}
