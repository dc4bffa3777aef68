import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { namespace, project } from '../../integration/hub/documents';
import { freePort, ROOT, TOOLBOX_IMAGE, toolsThroughHub, webServer } from '../../lab';

/** On `edge`, which the hub reaches only through its connector. */
export function testKubectl(shared) {
  const clusters = [{ name: 'edge' }];
  const apply = document =>
    shared.demo.atollctl('admin', ['apply', '-f-', '--wait'], JSON.stringify(document));
  let run;

  beforeAll(async () => {
    const { lab, portal } = shared.demo;
    await apply(project('far', { clusters }));
    await apply(namespace('far', 'far', clusters));
    run = await toolsThroughHub(
      { url: portal.url, token: await portal.token('developer') },
      'far',
      lab.dir,
    );
    await run('kubectl apply -f-', { input: webServer('far', 'web', 'From afar') });
    await run('kubectl rollout status deployment/web');
  });
  afterAll(() =>
    shared.demo.atollctl('admin', 'delete project far --cascade --yes --wait'.split(' ')),
  );

  /** Runs until the test ends. `text` is what it has printed. */
  function start(line, options) {
    const child = run(line, { ...options, reject: false });
    const state = { child, text: '', hasEnded: false };
    child.stdout.on('data', chunk => (state.text += chunk));
    void child.then(() => (state.hasEnded = true));
    onTestFinished(() => void child.kill());
    return state;
  }

  test.each(['true', 'false'])('exec, cp and port-forward work, with WebSockets: %s', async on => {
    const env = { KUBECTL_REMOTE_COMMAND_WEBSOCKETS: on, KUBECTL_PORT_FORWARD_WEBSOCKETS: on };
    const input = 'x'.repeat(3_000_000);
    const pod = (await run('kubectl get pods -lapp=web -ojsonpath={.items[0].metadata.name}'))
      .stdout;
    expect((await run(`kubectl exec -i ${pod} -- cat`, { env, input })).stdout.length).toBe(
      input.length,
    );
    await expect(run(`kubectl exec ${pod} -- false`, { env })).rejects.toThrow('exit code 1');
    await run(`kubectl cp kubeconfig ${pod}:/tmp/copy`, { env });
    await run(`kubectl cp ${pod}:/tmp/copy back`, { env });
    await run('cmp kubeconfig back');

    const port = await freePort();
    const forward = start(`kubectl port-forward --address=127.0.0.1 service/web ${port}:80`, {
      env,
    });
    await expect.poll(() => forward.text).toContain('Forwarding from');
    expect(await (await fetch(`http://127.0.0.1:${port}`)).text()).toBe('From afar\n');
  });

  test('Helm installs and uninstalls a chart', async () => {
    await run(`helm install mine ${join(ROOT, 'test/lab/portal/hello-chart')} --wait`);
    expect((await run('helm list --short')).stdout).toBe('mine');
    await run('helm uninstall mine');
  });

  test('a log and a shell are followed, until their member is removed', async () => {
    await run(`kubectl run talk --image=${TOOLBOX_IMAGE}`);
    await run('kubectl wait --for=condition=Ready pod/talk');
    const [log, shell] = [start('kubectl logs -f talk'), start('kubectl exec -i talk -- sh')];
    shell.child.stdin.write('echo said | tee /proc/1/fd/1\n');
    await expect.poll(() => [log.text, shell.text]).toEqual(['said\n', 'said\n']);
    expect([log.hasEnded, shell.hasEnded]).toEqual([false, false]);

    await apply(project('far', { clusters, members: [] }));
    await expect.poll(() => [log.hasEnded, shell.hasEnded]).toEqual([true, true]);
    await expect(run('kubectl get pods')).rejects.toThrow('has no role');
  });
}
