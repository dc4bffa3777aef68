import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { PROBE_CHART } from './probeModule';

export const LOGIN = { username: 'reader', password: 'open-sesame' };

const MANIFEST = 'application/vnd.oci.image.manifest.v1+json';
const digestOf = bytes => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

/** A stand-in for a registry's read API, by path. */
function registryFiles(version, archive) {
  const config = Buffer.from(JSON.stringify({ apiVersion: 'v2', name: 'probe', version }));
  const describe = (type, bytes) => ({
    mediaType: `application/vnd.cncf.helm.${type}`,
    digest: digestOf(bytes),
    size: bytes.length,
  });
  const manifest = Buffer.from(
    JSON.stringify({
      schemaVersion: 2,
      mediaType: MANIFEST,
      config: describe('config.v1+json', config),
      layers: [describe('chart.content.v1.tar+gzip', archive)],
    }),
  );
  return [
    ...[version, digestOf(manifest)].map(name => [`/v2/probe/manifests/${name}`, manifest]),
    ...[config, archive].map(bytes => [`/v2/probe/blobs/${digestOf(bytes)}`, bytes]),
  ];
}

/** Versions of the probe chart: in a folder, and behind a password as a repository and a registry. */
export async function serveCharts(versions) {
  const folder = await mkdtemp(join(tmpdir(), 'atoll-charts-'));
  const files = new Map([['/v2/', Buffer.from('{}')]]);
  for (const version of versions) {
    await execa('helm', [
      'package',
      PROBE_CHART,
      `--version=${version}`,
      `--destination=${folder}`,
    ]);
    const archive = await readFile(join(folder, `probe-${version}.tgz`));
    for (const [path, bytes] of [
      [`/probe-${version}.tgz`, archive],
      ...registryFiles(version, archive),
    ])
      files.set(path, bytes);
  }
  await execa('helm', ['repo', 'index', folder]);
  files.set('/index.yaml', await readFile(join(folder, 'index.yaml')));

  const server = createServer(({ url, headers }, response) => {
    if (headers.authorization !== `Basic ${btoa(`${LOGIN.username}:${LOGIN.password}`)}`) {
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="charts"' }).end();
    }
    const bytes = files.get(url);
    if (!bytes) return response.writeHead(404).end();
    const type = url.includes('/manifests/') ? MANIFEST : 'application/octet-stream';
    return response
      .writeHead(200, {
        'content-type': type,
        'content-length': bytes.length,
        'docker-content-digest': digestOf(bytes),
      })
      .end(bytes);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    folder,
    host: `127.0.0.1:${server.address().port}`,
    async close() {
      server.close();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
