import { expect, test } from 'vitest';
import { unwireCorefile, wireCorefile } from './wireCorefile';

const STOCK = '.:53 {\n    kubernetes cluster.local\n    cache 30\n}\n';
const OTHER = 'example.test:53 {\n    whoami\n}\n';

test.each([STOCK, STOCK.trim(), `# about clusterset.local\n${STOCK}`])(
  'wiring adds one block, and unwiring gives back every byte of %j',
  original => {
    const wired = wireCorefile(original, '10.0.0.9');
    expect(wired.startsWith(original)).toBe(true);
    expect(wired).toContain(
      '\nclusterset.local:53 {\n    errors\n    loadbalance\n    forward . 10.0.0.9\n}\n',
    );
    expect(wireCorefile(wired, '10.0.0.9')).toBe(wired);
    expect(unwireCorefile(wired)).toBe(original);
  },
);

test('a new address replaces the old one', () => {
  expect(wireCorefile(wireCorefile(STOCK, '10.0.0.9'), '10.0.0.10')).toBe(
    wireCorefile(STOCK, '10.0.0.10'),
  );
});

test('what someone added after the block stays', () => {
  const edited = wireCorefile(STOCK.trim(), '10.0.0.9') + OTHER;
  expect(wireCorefile(edited, '10.0.0.9')).toBe(edited);
  expect(unwireCorefile(edited)).toBe(STOCK + OTHER);
});

test('the block listens where the root zone does', () => {
  expect(wireCorefile('.:5353 {\n}\n', '10.0.0.9')).toContain('clusterset.local:5353 {');
});
