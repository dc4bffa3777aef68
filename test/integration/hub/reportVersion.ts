import { once } from 'node:events';
import { connect, createSecureServer } from 'node:http2';
import { pipeline } from 'node:stream';
import { servingCertificate } from './servingCertificate';

/**
 * A stand-in for a Kubernetes that is not released yet: a real API server, behind a proxy that
 * answers `/version` itself. The server's own `--version` can change only the suffix.
 */
export async function reportVersion(lab, name, gitVersion) {
  const { connection } = lab.cluster(name);
  const upstream = connect(connection.server, { ca: connection.ca }).on('error', () => {});
  const server = createSecureServer(await servingCertificate(lab, name));
  const sessions = [upstream];
  server.on('session', session => sessions.push(session));
  server.on('stream', (stream, headers) => {
    stream.on('error', () => {});
    if (headers[':path'].split('?')[0] === '/version') {
      const [major, minor] = gitVersion.slice(1).split('.');
      stream.respond({ 'content-type': 'application/json' });
      stream.end(JSON.stringify({ major, minor, gitVersion }));
      return;
    }
    const forwarded = upstream.request(headers, { endStream: false });
    forwarded.once('response', answer => stream.destroyed || stream.respond(answer));
    pipeline(stream, forwarded, stream, () => forwarded.close());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    connection: { ...connection, server: `https://127.0.0.1:${server.address().port}` },
    close() {
      for (const session of sessions) session.destroy();
      server.close();
    },
  };
}
