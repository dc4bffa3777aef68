// Simulated API servers, one under each path /<name>. They speak list, watch and apply over HTTP/2
// and TLS, keep all in memory, check nothing, and run no controllers but for tokens and Deployments.
// They share the cores with the hub, so they keep each object as the text that they send.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createSecureServer } from 'node:http2';
import { buffer } from 'node:stream/consumers';
import merge from 'lodash/merge.js';
import { decodeSecret } from './decodeSecret';

const [port, keyFile, certificateFile] = process.argv.slice(2);
const LISTENERS = 64;
const PATH =
  /^\/([^/]+)\/(?:api\/v1|apis\/[^/]+\/[^/]+)(?:\/namespaces\/([^/]+)(?=\/))?\/([^/]+)(?:\/([^/]+))?$/;
const collections = new Map();
let hanging = new Set();
let [version, writes, watched] = [1, 0, 0];
/** What a real API server says of its kinds, by path. Helm reads that. */
let documents = {};
const deployments = { startMs: 0, starting: 0, mostAtOnce: 0 };

function collectionOf(cluster, plural) {
  const id = `${cluster} ${plural}`;
  if (collections.has(id)) return collections.get(id);
  const collection = { objects: new Map(), watchers: new Set() };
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
  const { namespace = '', name, labels } = given.metadata;
  const key = `${namespace}/${name}`;
  const before = objects.get(key);
  const uid = before?.uid ?? randomUUID();
  const object = {
    ...given,
    metadata: { ...given.metadata, uid, resourceVersion: `${++version}` },
  };
  if (object.type === 'kubernetes.io/service-account-token') object.data = { token: btoa(uid) };
  const kept = { namespace, name, labels, uid, version, json: JSON.stringify(object) };
  if (type === 'DELETED') objects.delete(key);
  else objects.set(key, kept);
  for (const tell of watchers) tell(type ?? (before ? 'MODIFIED' : 'ADDED'), kept);
  return kept.json;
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
  return kept =>
    (!namespace || kept.namespace === namespace) &&
    (!name || kept.name === name) &&
    labels.every(([key, value]) => kept.labels?.[key] && (!value || kept.labels[key] === value));
}

function watch({ objects, watchers }, isSelected, query, stream) {
  const tell = (type, kept) =>
    isSelected(kept) && stream.write(`{"type":"${type}","object":${kept.json}}\n`);
  stream.respond({ ':status': 200 });
  const since = Number(query.get('resourceVersion'));
  for (const kept of objects.values()) if (kept.version > since) tell('MODIFIED', kept);
  if (watchers.add(tell).size === 1) watched++;
  const timer = setTimeout(end, query.get('timeoutSeconds') * 1000);
  function end() {
    if (!watchers.delete(tell)) return;
    if (!watchers.size) watched--;
    clearTimeout(timer);
    stream.end();
  }
  stream.once('close', end);
}

async function readBody(stream, contentType) {
  if (stream.endAfterHeaders) return {};
  const bytes = await buffer(stream);
  if (contentType?.includes('protobuf')) return decodeSecret(bytes);
  return JSON.parse(bytes.toString() || '{}');
}

async function serve(stream, headers) {
  const { pathname, searchParams: query } = new URL(headers[':path'], 'https://simulated');
  const method = headers[':method'];
  const body = await readBody(stream, headers['content-type']);
  function send(json) {
    stream.respond({ ':status': json ? 200 : 404, 'content-type': 'application/json' });
    stream.end(json ?? '{"message":"not found"}');
  }
  const answer = value => send(JSON.stringify(value));
  if (pathname === '/control') {
    if (body.hang) hanging = new Set(body.hang);
    if (body.documents) documents = body.documents;
    Object.assign(deployments, body.deployments);
    return answer({ writes, watched, deployments });
  }
  if (hanging.has(pathname.split('/')[1])) return undefined;
  if (pathname.endsWith('/version')) return answer({ gitVersion: 'v1.34.3' });
  if (pathname.endsWith('/selfsubjectaccessreviews')) return answer({ status: { allowed: true } });

  const document = documents[pathname.replace(/^\/[^/]+/, '')];
  if (document) return answer(document);

  const [, cluster, namespace, plural, name] = PATH.exec(decodeURIComponent(pathname));
  const collection = collectionOf(cluster, plural);
  const kept = collection.objects.get(`${namespace ?? ''}/${name}`);
  if (method === 'GET') {
    if (name) return send(kept?.json);
    const isSelected = selects(namespace, query);
    if (query.has('watch')) return watch(collection, isSelected, query, stream);
    const items = [...collection.objects.values()].filter(isSelected).map(each => each.json);
    return send(`{"metadata":{"resourceVersion":"${version}"},"items":[${items.join()}]}`);
  }
  const live = kept && JSON.parse(kept.json);
  if (namespace && body.metadata) body.metadata.namespace = namespace;
  // The gateways' stand-in is not the hub.
  if (query.get('fieldManager') !== 'stand-in') writes++;
  if (method === 'DELETE') return send(live && store(collection, live, 'DELETED'));
  if (plural === 'deployments') return send(storeDeployment(collection, body, live));
  const isMerge = headers['content-type'].includes('merge-patch');
  return send(isMerge ? live && store(collection, merge(live, body)) : store(collection, body));
}

const tls = {
  key: readFileSync(keyFile),
  cert: readFileSync(certificateFile),
  maxSessionMemory: 100,
};
// Node accepts one connection for each listener in a turn of its event loop, and a busy turn is long.
for (let n = 0; n < LISTENERS; n++)
  createSecureServer(tls)
    .on('stream', (stream, headers) => {
      stream.on('error', () => {});
      serve(stream, headers).catch(() => stream.destroy());
    })
    .listen({ host: '127.0.0.1', port: Number(port), reusePort: true });
