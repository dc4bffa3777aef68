import { expect, test } from 'vitest';
import { proxyFor } from './proxyFor';

const hostFor = (host, NO_PROXY, proxyUrl) =>
  proxyFor({ server: `https://${host}`, proxyUrl }, { HTTPS_PROXY: 'proxy:3128', NO_PROXY })?.host;

test.each([
  ['east.example.com', 'example.com'],
  ['east.example.com', 'a, .Example.com'],
  ['east.example.com', '*.example.com'],
  ['east.example.com:6443', 'east.example.com:6443'],
  ['east.example.com', '*'],
  ['10.1.2.3:6443', '10.0.0.0/8'],
  ['10.1.2.3:6443', '10.1.2.3:6443'],
  ['[fd00::1]', 'fd00::/8'],
  ['127.0.0.1:6443', ''],
  ['kubernetes.default.svc', ''],
])('%s is dialled directly with NO_PROXY=%s', (host, exempt) =>
  expect(hostFor(host, exempt)).toBeUndefined(),
);

test.each([
  ['notexample.com', 'example.com'],
  ['example.com', '.example.com'],
  ['example.com', 'example.com:6443'],
  ['11.1.2.3', '10.0.0.0/8,,'],
])('%s goes through the proxy with NO_PROXY=%s', (host, exempt) =>
  expect(hostFor(host, exempt)).toBe('proxy:3128'),
);

test("a kubeconfig's own proxy always counts, and a refusal does not quote it", () => {
  expect(hostFor('127.0.0.1', '*', 'https://own')).toBe('own');
  expect(() => hostFor('a', '', 'socks5://kim:sesame@own')).toThrow(/^(?!.*sesame).*http:/);
});
