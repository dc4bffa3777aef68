// Simulated API servers, one under each path /<name>. They speak list, watch and apply over HTTP/2
// and TLS, keep all in memory, check nothing, and run no controllers but for tokens and Deployments.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createSecureServer } from 'node:http2';
import { buffer } from 'node:stream/consumers';
import merge from 'lodash/merge.js';
import { decodeSecret } from './decodeSecret';

const [port, keyFile, certificateFile] = process.argv.slice(2);
const PATH =
  /^\/([^/]+)\/(?:api\/v1|apis\/[^/]+\/[^/]+)(?:\/namespaces\/([^/]+)(?=\/))?\/([^/]+)(?:\/([^/]+))?$/;
const collections = new Map();
let hanging = new Set();
let [version, writes] = [1, 0];
/** What a real API server says of its kinds, by path. Helm reads that. */
let documents = {};
const deployments = { startMs: 0, starting: 0, mostAtOnce: 0 };

function collectionOf(cluster, plural) {
  const id = `${cluster} ${plural}`;
  if (collections.has(id)) return collections.get(id);
  const collection = { cluster, objects: new Map(), watchers: new Set() };
  collections.set(id, collection);
  const n = Number(cluster.replace(/\D/g, ''));
  const range = `${20 + (n >> 8)}.${n % 256}`;
  const node = at => ({
    metadata: { name: `node-${at}` },
    spec: { podCIDRs: [`${range}.${at}.0/24`] },
    status: {
      conditions: [{ type: 'Ready', status: 'True' }],
      allocatable: { cpu: '8', memory: '32Gi', pods: '110' },
    },
  });
  const seeds = {
    namespaces: [{ metadata: { name: 'kube-system' } }],
    nodes: [0, 1, 2].map(node),
    servicecidrs: [{ metadata: { name: 'kubernetes' }, spec: { cidrs: [`${range}.128.0/20`] } }],
  };
  for (const object of seeds[plural] ?? []) store(collection, object);
  return collection;
}

function store({ objects, watchers }, given, type) {
  const { namespace = '', name } = given.metadata;
  const key = `${namespace}/${name}`;
  const before = objects.get(key);
  const uid = before?.metadata.uid ?? randomUUID();
  const object = {
    ...given,
    metadata: { ...given.metadata, uid, resourceVersion: `${++version}` },
  };
  if (object.type === 'kubernetes.io/service-account-token') object.data = { token: btoa(uid) };
  if (type === 'DELETED') objects.delete(key);
  else objects.set(key, object);
  for (const tell of watchers) tell(type ?? (before ? 'MODIFIED' : 'ADDED'), object);
  return object;
}

/** Its one pod is ready after a while. */
function storeDeployment(collection, given, live) {
  const generation = (live?.metadata.generation ?? 0) + 1;
  const object = merge({ status: live?.status }, given, { metadata: { generation } });
  const counts = { replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1 };
  deployments.mostAtOnce = Math.max(deployments.mostAtOnce, ++deployments.starting);
  setTimeout(() => {
    deployments.starting--;
    store(collection, { ...object, status: { ...counts, observedGeneration: generation } });
  }, deployments.startMs);
  return store(collection, object);
}

function selects(namespace, query) {
  const labels =
    query
      .get('labelSelector')
      ?.split(',')
      .map(term => term.split('=')) ?? [];
  const name = query.get('fieldSelector')?.replace('metadata.name=', '');
  return ({ metadata }) =>
    (!namespace || metadata.namespace === namespace) &&
    (!name || metadata.name === name) &&
    labels.every(
      ([key, value]) => metadata.labels?.[key] && (!value || metadata.labels[key] === value),
    );
}

function watch(collection, isSelected, query, response) {
  const tell = (type, object) =>
    isSelected(object) && response.write(`${JSON.stringify({ type, object })}\n`);
  response.writeHead(200).write('');
  for (const object of collection.objects.values())
    if (Number(object.metadata.resourceVersion) > Number(query.get('resourceVersion')))
      tell('MODIFIED', object);
  collection.watchers.add(tell);
  const timer = setTimeout(
    () => collection.watchers.delete(tell) && response.end(),
    query.get('timeoutSeconds') * 1000,
  );
  response.once('close', () => collection.watchers.delete(tell) && clearTimeout(timer));
}

async function serve(request, response) {
  const { pathname, searchParams: query } = new URL(request.url, 'https://simulated');
  const { method, headers } = request;
  const bytes = await buffer(request);
  const isProtobuf = headers['content-type']?.includes('protobuf');
  const body = isProtobuf ? decodeSecret(bytes) : JSON.parse(bytes.toString() || '{}');
  const answer = (value, status = value ? 200 : 404) =>
    response
      .writeHead(status, { 'content-type': 'application/json' })
      .end(JSON.stringify(value ?? { message: 'not found' }));
  if (pathname === '/control') {
    if (body.hang) hanging = new Set(body.hang);
    if (body.documents) documents = body.documents;
    Object.assign(deployments, body.deployments);
    const watched = [...collections.values()].filter(({ watchers }) => watchers.size);
    return answer({ writes, watched: watched.length, deployments });
  }
  if (hanging.has(pathname.split('/')[1])) return undefined;
  if (pathname.endsWith('/version')) return answer({ gitVersion: 'v1.34.3' });
  if (pathname.endsWith('/selfsubjectaccessreviews')) return answer({ status: { allowed: true } });

  const document = documents[pathname.replace(/^\/[^/]+/, '')];
  if (document) return answer(document);

  const [, cluster, namespace, plural, name] = PATH.exec(decodeURIComponent(pathname));
  const collection = collectionOf(cluster, plural);
  const live = collection.objects.get(`${namespace ?? ''}/${name}`);
  if (method === 'GET') {
    if (name) return answer(live);
    const isSelected = selects(namespace, query);
    if (query.has('watch')) return watch(collection, isSelected, query, response);
    return answer({
      metadata: { resourceVersion: `${version}` },
      items: [...collection.objects.values()].filter(isSelected),
    });
  }
  if (namespace && body.metadata) body.metadata.namespace = namespace;
  // The gateways' stand-in is not the hub.
  if (query.get('fieldManager') !== 'stand-in') writes++;
  if (method === 'DELETE') return answer(live && store(collection, live, 'DELETED'));
  if (plural === 'deployments') return answer(storeDeployment(collection, body, live));
  const isMerge = headers['content-type'].includes('merge-patch');
  return answer(
    isMerge ? live && store(collection, merge({}, live, body)) : store(collection, body),
  );
}

const tls = {
  key: readFileSync(keyFile),
  cert: readFileSync(certificateFile),
  maxSessionMemory: 100,
};
createSecureServer(
  tls,
  (request, response) => void serve(request, response).catch(() => response.destroy()),
).listen({ host: '127.0.0.1', port: Number(port), backlog: 4096 });
