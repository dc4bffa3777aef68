import { expect, test } from 'vitest';
import { outlineCorefile } from './outlineCorefile';

test("the usual plugins and Atoll's block stay whole", () => {
  const corefile = `.:53 {
    kubernetes cluster.local {
        pods insecure
    }
    forward . /etc/resolv.conf
}
# BEGIN atoll: kept by the discovery agent
clusterset.local:53 {
    forward . 10.96.0.53
}
# END atoll
`;
  expect(outlineCorefile(corefile)).toBe(corefile);
  expect(outlineCorefile(corefile.replaceAll('\n', '\r\n'))).toBe(corefile);
});

test.each([
  'route53 corp.:Z1 {\n aws_access_key ID SECRET\n}',
  'route53 corp.:Z1 { aws_access_key ID SECRET }',
  'route53\n{\n log SECRET\n}',
  'route53 "a\n}\nlog SECRET"',
  'route53 SECRET # SECRET',
])('another plugin keeps only its name: %j', plugin => {
  expect(outlineCorefile(`corp:53 {\n${plugin}\ncache 30\n}`)).toBe(
    'corp:53 {\n    route53 # any settings are left out\n    cache 30\n}\n',
  );
  expect(outlineCorefile(`${plugin}\ncache 30`, { isInsideServer: true })).toBe(
    'route53 # any settings are left out\ncache 30\n',
  );
});
