import { createHmac, generateKeyPairSync } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from '../processes/run';
import { GROUPS_OF_USER, LAB_USERS, LabUser } from './labUsers';

const SERVICE_NAMES = ['kubernetes', 'kubernetes.default', 'kubernetes.default.svc'];

/** A person, or `system` for the cluster's own components. */
export type Identity = LabUser | 'system';

type CredentialFile = 'ca.crt' | 'server.crt' | 'server.key' | 'signing.key' | 'tokens.csv';

/** A cluster's certificates and tokens, made once and kept on disk. */
export class Credentials {
  constructor(private readonly dir: string) {}

  path(file: CredentialFile): string {
    return join(this.dir, file);
  }

  get ca(): string {
    return readFileSync(this.path('ca.crt'), 'utf8');
  }

  token(identity: Identity): string {
    const key = readFileSync(this.path('signing.key'));
    return createHmac('sha256', key).update(identity).digest('hex');
  }

  /** `addresses` are those at which the API server is dialled. */
  async ensure(addresses: string[]): Promise<void> {
    if (!existsSync(this.dir)) {
      await generate(`${this.dir}.new`, addresses);
      await rename(`${this.dir}.new`, this.dir);
    }
    const row = (identity: Identity, name: string, groups: string[]) =>
      [
        this.token(identity),
        name,
        identity,
        ...(groups.length ? [`"${groups.join()}"`] : []),
      ].join();
    const rows = [
      row('system', 'lab:system', ['system:masters']),
      ...LAB_USERS.map(user => row(user, `user:default/${user}`, GROUPS_OF_USER[user])),
    ];
    await writeFile(this.path('tokens.csv'), rows.join('\n'), { mode: 0o600 });
  }
}

async function generate(dir: string, addresses: string[]): Promise<void> {
  await mkdir(dir, { recursive: true, mode: 0o700 });
  const certify = (name: string, extensions: string[], issuer: string[] = []) =>
    run(
      [
        ...['openssl', 'req', '-x509', '-days', '3650', '-subj', `/CN=atoll-lab-${name}`],
        ...['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-noenc', ...issuer],
        ...['-keyout', `${name}.key`, '-out', `${name}.crt`],
        ...extensions.flatMap(extension => ['-addext', extension]),
      ],
      { cwd: dir },
    );
  const names = [
    ...addresses.map(address => `IP:${address}`),
    ...[...SERVICE_NAMES, 'kubernetes.default.svc.cluster.local'].map(name => `DNS:${name}`),
  ];
  await certify('ca', ['keyUsage=critical,keyCertSign']);
  // The API server also shows this certificate to the kubelets, as a client.
  const usage = ['basicConstraints=critical,CA:FALSE', 'extendedKeyUsage=serverAuth,clientAuth'];
  const issuer = ['-CA', 'ca.crt', '-CAkey', 'ca.key'];
  await certify('server', [...usage, `subjectAltName=${names.join()}`], issuer);

  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const pem = privateKey.export({ type: 'sec1', format: 'pem' });
  await writeFile(join(dir, 'signing.key'), pem, { mode: 0o600 });
}
