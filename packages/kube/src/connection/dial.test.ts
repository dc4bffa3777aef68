import { once } from 'node:events';
import { connect, createServer, Socket } from 'node:net';
import { expect, test, vi } from 'vitest';
import { dial } from './dial';

vi.mock('node:net', async original => {
  const net = await original();
  return { ...net, connect: vi.fn(net.connect) };
});

test('a try to connect that gets no answer is made anew', async () => {
  const server = createServer(socket => socket.once('data', () => socket.end('no TLS here')));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const unanswered = new Socket();
  connect.mockReturnValueOnce(unanswered);

  const connection = { server: `https://127.0.0.1:${server.address().port}`, redialAfterMs: 50 };
  await expect(dial(connection, ['h2'])).rejects.toThrow('SSL routines');
  expect(unanswered.destroyed).toBe(true);
  server.close();
});
