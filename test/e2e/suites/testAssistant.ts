import { exportRequestKind, projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished, test } from 'vitest';
import { webServer } from '../../lab';

/** Atoll's actions, through Backstage's own MCP server and the protocol's own client. */
export function testAssistant(shared) {
  async function assistantOf(user) {
    const { portal } = shared.demo;
    const client = new Client({ name: 'test', version: '1' });
    const headers = { authorization: `Bearer ${await portal.token(user)}` };
    const address = new URL(`${portal.url}/api/mcp-actions/v1`);
    await client.connect(new StreamableHTTPClientTransport(address, { requestInit: { headers } }));
    onTestFinished(() => client.close());
    const { tools } = await client.listTools();
    async function call(action, input = {}) {
      const { name } = tools.find(each => each.name.endsWith(action));
      const { isError, content } = await client.callTool({ name, arguments: input });
      if (isError) throw new Error(content[0].text);
      return JSON.parse(/\{.*\}/s.exec(content[0].text)[0]);
    }
    return { tools, call };
  }

  test('a developer finds a service and checks the way to it, and no tool decides', async () => {
    const { tools, call } = await assistantOf('developer');
    expect(tools.map(each => each.name.replace(/^atoll\W/, '')).sort()).toEqual([
      ...['create-namespace', 'diagnose', 'find-service', 'list-my-projects'],
      ...['request-access', 'request-export'],
    ]);
    expect((await call('list-my-projects')).projects).toContainEqual(
      expect.objectContaining({ name: 'demo', role: 'developer' }),
    );
    const [service] = (await call('find-service', { search: 'hello' })).services;
    expect(service.dnsName).toBe('hello.demo-web.svc.clusterset.local');
    expect(service.access).toContainEqual(
      expect.objectContaining({ project: 'demo', cluster: 'east', state: 'Admitted' }),
    );
    const question = { service: service.service, from: 'east', namespace: 'demo-web' };
    const { findings } = await call('diagnose', question);
    expect(new Set(findings.map(each => each.status))).toEqual(new Set(['passed']));
    await expect(call('diagnose', { from: 'east' })).rejects.toThrow('Name the service');
    await expect(call('diagnose', { from: 'east', service: 'hello' })).rejects.toThrow('service: ');
    await expect(call('create-namespace', { project: 'demo', name: 'mine' })).rejects.toThrow(
      'Only admins of project',
    );
  });

  test('someone with no role finds nothing, and the platform team checks a whole set', async () => {
    expect((await (await assistantOf('outsider')).call('find-service')).services).toEqual([]);
    const { findings } = await (await assistantOf('admin')).call('diagnose', { from: 'east' });
    expect(findings.map(each => each.name)).toContain('west: tunnels');
  });

  test('an owner makes a namespace and asks for an export, which waits for a person', async () => {
    const { demo } = shared;
    const { call } = await assistantOf('owner');
    const [admin, name] = [await demo.portal.client('admin'), { name: 'demo-ai', project: 'demo' }];
    onTestFinished(() =>
      demo.atollctl('admin', 'delete namespace demo-ai -p demo --yes --wait'.split(' ')),
    );
    expect(await call('create-namespace', name)).toMatchObject({ ready: true });
    expect((await admin.get(projectNamespaceKind, name)).metadata.createdBy).toBe(
      'user:default/owner',
    );
    await expect(call('create-namespace', { ...name, quota: { pods: 1 } })).rejects.toThrow(
      'already exists',
    );

    const input = webServer('demo-ai', 'model', 'hi');
    await demo.lab.cluster('west').kubectl(['apply', '-f-'], { input });
    const asking = { project: 'demo', service: 'model', clusters: ['west'], reason: 'To try it' };
    const request = { ...asking, namespace: 'demo-ai' };
    await expect(call('request-export', { ...request, consumer: ['east'] })).rejects.toThrow(
      'consumer',
    );
    expect(
      (await call('request-export', { ...request, service: 'modle', dryRun: true })).warnings,
    ).toEqual(['Service demo-ai/modle does not exist on west yet']);
    expect(await call('request-export', request)).toMatchObject({ name: 'model', ready: false });
    const { status } = await admin.get(exportRequestKind, { name: 'model', project: 'demo' });
    expect(status.phase).toBe('Pending');
    await expect(call('request-access', { ...asking, service: 'hello.demo-web' })).rejects.toThrow(
      'is flat',
    );
  });
}
