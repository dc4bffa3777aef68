import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { AddressInfo, connect } from 'node:net';
import { createServer } from 'node:tls';
import { Credentials } from '../clusters/Credentials';

const HOST = '127.0.0.1';

export type TlsFront = Awaited<ReturnType<typeof serveOverTls>>;

/** Puts TLS in front of a portal on loopback, as an ingress would. kubectl signs in over nothing else. */
export async function serveOverTls(portalPort: number, dir: string, port = 0) {
  const credentials = new Credentials(dir);
  await credentials.ensure([HOST]);
  const [key, cert] = await Promise.all(
    (['server.key', 'server.crt'] as const).map(name => readFile(credentials.path(name))),
  );
  const server = createServer({ key, cert, noDelay: true }, near => {
    const far = connect({ host: HOST, port: portalPort, noDelay: true });
    near.on('error', () => {}).once('close', () => far.destroy());
    far.on('error', () => near.destroy());
    near.pipe(far).pipe(near);
  });
  await once(server.listen(port, HOST), 'listening');
  const url = `https://${HOST}:${(server.address() as AddressInfo).port}`;
  return { kubectl: { url, ca: credentials.ca }, close: () => void server.close() };
}
