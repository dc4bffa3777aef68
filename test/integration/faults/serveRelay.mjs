// Passes HTTP/2 on to one API server. SIGUSR2 ends each open watch as a server does whose history has moved on.
import { readFileSync } from 'node:fs';
import { connect, createSecureServer } from 'node:http2';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const [port, server, credentials] = process.argv.slice(2);
const [key, cert, ca] = ['server.key', 'server.crt', 'ca.crt'].map(name =>
  readFileSync(join(credentials, name)),
);
const EXPIRED = { type: 'ERROR', object: { code: 410, message: 'too old resource version' } };
const watches = new Set();

function relay(upstream, stream, headers) {
  const request = upstream.request(headers, { endStream: false });
  request.on('error', () => stream.destroy());
  stream.once('close', () => request.destroy()).pipe(request);
  request.once('response', answer => {
    if (stream.destroyed) return;
    stream.respond(answer);
    if (!headers[':path'].includes('watch=true')) return void request.pipe(stream);
    watches.add(stream.once('close', () => watches.delete(stream)));
    createInterface({ input: request })
      .on('error', () => {})
      .on('line', line => stream.writable && stream.write(`${line}\n`))
      .once('close', () => stream.end());
  });
}

createSecureServer({ key, cert })
  .on('session', session => {
    const upstream = connect(server, { ca }).on('error', () => {});
    upstream.once('close', () => session.destroy());
    session.once('close', () => upstream.destroy());
    session.on('stream', (stream, headers) => {
      stream.on('error', () => {});
      if (upstream.closed || upstream.destroyed) session.destroy();
      else relay(upstream, stream, headers);
    });
  })
  .listen(Number(port), '127.0.0.1');

process.on('SIGUSR2', () => {
  for (const stream of watches) if (stream.writable) stream.end(`${JSON.stringify(EXPIRED)}\n`);
});
