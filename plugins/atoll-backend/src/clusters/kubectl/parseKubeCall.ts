import { IncomingHttpHeaders } from 'node:http';
import { InputError, NotAllowedError } from '@backstage/errors';
import { pickBy } from 'lodash';

const ADDRESS = /^\/clusters\/(?<cluster>[-a-z0-9]{1,63})\/kube(?<path>\/[^?]*)?(?<query>\?.*)?$/;
const IN_NAMESPACE = /^\/(?:api|apis\/[^/]+)\/[^/]+\/(?:watch\/)?namespaces\/([^/]+)/;

/** No others pass, so none can say who is calling, or have a proxy on the way drop the hub's. */
const PASSED =
  /^(accept(-encoding)?|content-(encoding|length|type)|if-none-match|kubectl-.*|origin|sec-websocket-.*|user-agent|x-stream-protocol-version)$/;

export type KubeCall = ReturnType<typeof parseKubeCall>;

/** @param url From `/clusters` on, as it was sent. */
export function parseKubeCall(url: string, headers: IncomingHttpHeaders) {
  const { cluster, path = '/', query = '' } = ADDRESS.exec(url)?.groups ?? {};
  // Where a cluster's address has a path, as behind Rancher, these would lead out of it.
  if (!cluster || /(\/|\\|%2f|%5c)(\.|%2e){1,2}(\/|\\|%2f|%5c|;|#|$)/i.test(path))
    throw new InputError('This is not a path of the Kubernetes API');
  if (Object.keys(headers).some(name => name.startsWith('impersonate-')))
    throw new NotAllowedError('Through the hub you act as yourself. Leave out --as and --as-group');
  return {
    cluster,
    path: path + query,
    namespace: IN_NAMESPACE.exec(path)?.[1],
    headers: pickBy(headers, (_, name) => PASSED.test(name)),
  };
}
