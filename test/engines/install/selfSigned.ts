import { run } from '../../lab/processes/run';

/** A certificate that is its own authority, for servers and clients. */
export async function selfSigned(names) {
  const pem = await run([
    ...['sh', '-c', '"$@" | cat', 'sh', 'openssl', 'req', '-x509', '-subj', '/CN=root'],
    ...['-newkey', 'rsa:2048', '-noenc', '-keyout', '/dev/stdout'],
    ...['-addext', `subjectAltName=${names.map(name => `DNS:${name}`).join()}`],
  ]);
  const [key, certificate] = pem.match(/-----BEGIN[^]*?-----END.*/g);
  return { 'tls.key': key, 'tls.crt': certificate, 'ca.crt': certificate };
}
