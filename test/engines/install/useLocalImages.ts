import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { Credentials } from '../../lab/clusters/Credentials';
import { applyAll } from './installComponents';

/** Kamaji has its images pulled at every start, and the lab has no registry. Gives what ends the webhook. */
export async function useLocalImages(cluster, address, dir) {
  const credentials = new Credentials(dir);
  await credentials.ensure([address]);
  const [key, cert] = await Promise.all(
    ['server.key', 'server.crt'].map(name => readFile(credentials.path(name))),
  );
  const server = createServer({ key, cert }, async (request, response) => {
    const { request: asked, ...review } = await json(request);
    const patch = asked.object.spec.containers.map((_, index) => ({
      ...{ op: 'add', value: 'IfNotPresent' },
      path: `/spec/containers/${index}/imagePullPolicy`,
    }));
    const answer = { allowed: true, patchType: 'JSONPatch', patch: btoa(JSON.stringify(patch)) };
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ ...review, response: { ...answer, uid: asked.uid } }));
  });
  await once(server.listen(0, address), 'listening');

  const webhook = {
    ...{ name: 'images.lab.atoll.dev', admissionReviewVersions: ['v1'], sideEffects: 'None' },
    clientConfig: {
      url: `https://${address}:${server.address().port}`,
      caBundle: btoa(credentials.ca),
    },
    rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
  };
  await applyAll(cluster, [
    {
      ...{ apiVersion: 'admissionregistration.k8s.io/v1', kind: 'MutatingWebhookConfiguration' },
      ...{ metadata: { name: 'local-images' }, webhooks: [webhook] },
    },
  ]);
  return () => server.close();
}
