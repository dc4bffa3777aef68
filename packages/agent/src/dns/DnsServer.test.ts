import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { DnsServer } from './DnsServer';

const HOST = '127.0.0.1';

async function startEcho(): Promise<number> {
  const server = new DnsServer((message, transport) =>
    message.length ? Buffer.from(`${transport}:${message.toString()}`) : undefined,
  );
  onTestFinished(() => server.close());
  return server.listen(0, HOST);
}

test('UDP goes on after a message that gets no reply', async () => {
  const port = await startEcho();
  const client = createSocket('udp4');
  onTestFinished(() => void client.close());
  client.send('', port, HOST);
  client.send('a', port, HOST);
  expect(String((await once(client, 'message'))[0])).toBe('udp:a');
});

test('TCP finds messages across and within segments', async () => {
  const client = connect(await startEcho(), HOST);
  client.write('\0\x01a\0');
  expect(String((await once(client, 'data'))[0])).toBe('\0\x05tcp:a');
  client.end('\x01b\0\x01c');
  expect(String(await buffer(client))).toBe('\0\x05tcp:b\0\x05tcp:c');
});
