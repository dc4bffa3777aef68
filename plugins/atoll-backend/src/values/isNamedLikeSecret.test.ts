import { expect, test } from 'vitest';
import { isNamedLikeSecret } from './isNamedLikeSecret';

test.each([
  ['db.password', 'x'],
  ['db.rootPassword', 1234],
  ['env.DB_PASS', 'x'],
  ['oauth.client_secret', 'x'],
  ['datadog.apiKey', 'x'],
  ['s3.secretAccessKey', 'x'],
  ['credentials.cloud', 'x'],
  ['env', [{ name: 'GITHUB_TOKEN', value: 'x' }]],
  ['users', [{ name: 'kim', password: 'x' }]],
  ['db.url', 'postgres://kim:x@db/shop'],
  ['db.url', 'jdbc:postgresql://db/shop?user=kim&password=x'],
  ['db.dsn', 'Server=db;User Id=sa;Password=x;'],
  ['db.dsn', 'host=db user=kim password=x'],
  ['db.dsn', 'kim:x@tcp(db:3306)/shop'],
  ['args', ['--api-key=x']],
  ['tls.key', '-----BEGIN EC PRIVATE KEY-----\nx'],
])('%s: %j is a secret', (path, value) =>
  expect(isNamedLikeSecret(value, path.split('.'))).toBe(true),
);

test.each([
  ['db.password', ''],
  ['auth.usePassword', true],
  ['auth.existingSecret', 'db'],
  ['auth.existingSecretKey', 'password'],
  ['ingress.tlsSecret', 'web'],
  ['secret.name', 'db'],
  ['imagePullSecrets', [{ name: 'mirror' }]],
  ['env', [{ name: 'TOKEN', valueFrom: { secretKeyRef: { name: 'db', key: 'token' } } }]],
  ['token.ttl', 60],
  ['args', ['--password=$(DB_PASSWORD)', '--token-file=/run/token']],
  ['tls.crt', '-----BEGIN CERTIFICATE-----\nx'],
  ['db.url', 'postgres://kim@db:5432/shop'],
])('%s: %j is none', (path, value) =>
  expect(isNamedLikeSecret(value, path.split('.'))).toBe(false),
);
