import { expect, test } from 'vitest';
import { refuseLinkLocal } from './linkLocal';

const check = url => () => refuseLinkLocal(new URL(url).hostname);

test.each([
  'https://169.254.169.254',
  'https://169.254.0.1:6443/path',
  'https://2852039166',
  'https://0xa9.0xfe.0xa9.0xfe',
  'https://[::ffff:169.254.169.254]',
  'https://[fe80::1]',
  'https://[FD00:EC2:0::254]',
])('%s is refused', url => expect(check(url)).toThrow('link-local'));

test.each(['https://169.255.0.1', 'https://10.0.0.1', 'https://[::1]', 'https://example.com'])(
  '%s passes',
  url => expect(check(url)).not.toThrow(),
);
