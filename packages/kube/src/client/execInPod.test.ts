import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { execInPod } from './execInPod';

const message = (channel, text) => Buffer.concat([Buffer.of(channel), Buffer.from(text)]);

async function execAgainst(onUpgrade, limits) {
  const server = createServer().on('upgrade', (request, socket, head) => {
    onTestFinished(() => void socket.destroy());
    onUpgrade(request, socket, head);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return execInPod(
    { server: `http://127.0.0.1:${server.address().port}/prefix/`, token: 'mine' },
    {
      ...{ namespace: 'mesh', pod: 'a', container: 'b', command: ['sh', '-c', 'x && y'] },
      ...{ connectTimeoutMs: 20_000, runTimeoutMs: 20_000, maxBytes: 10, ...limits },
    },
  );
}
const accepting = answer => (request, socket, head) =>
  new WebSocketServer({ noServer: true }).handleUpgrade(request, socket, head, answer);

test('it sends the command and the token, and joins each output', async () => {
  let asked;
  const [first, second] = Buffer.from('é');
  const result = await execAgainst(
    accepting((socket, request) => {
      asked = request;
      for (const each of [
        [1, [first]],
        [2, 'note'],
        [1, [second]],
        [3, '{"status":"Success"}'],
      ])
        socket.send(message(...each));
      socket.close();
    }),
  );
  expect(result).toEqual({ stdout: 'é', stderr: 'note' });
  expect(asked.headers.authorization).toBe('Bearer mine');
  expect(asked.url).toMatch(/^\/prefix\/api\/v1\/namespaces\/mesh\/pods\/a\/exec\?container=b&/);
  expect(new URLSearchParams(asked.url).getAll('command')).toEqual(['sh', '-c', 'x && y']);
});

test.each([
  [
    'exit code 2',
    socket => {
      socket.send(message(3, '{"status":"Failure","message":"exit code 2"}'));
      socket.close();
    },
  ],
  ['the connection closed before it ended', socket => socket.close()],
  ['it printed more than 10 bytes', socket => socket.send(message(1, 'far too much'))],
  ['it did not end in time', () => {}, { runTimeoutMs: 500 }],
])('it keeps the output so far when the failure is: %s', async (failure, end, limits) => {
  const answer = socket => socket.send(message(1, 'begun'), () => end(socket));
  expect(await execAgainst(accepting(answer), limits)).toEqual({
    stdout: 'begun',
    stderr: '',
    failure,
  });
});

test("a refusal is thrown with the server's message", async () => {
  const body = '{"message":"may not exec"}';
  await expect(
    execAgainst((_, socket) =>
      socket.end(`HTTP/1.1 403 Forbidden\r\ncontent-length: ${body.length}\r\n\r\n${body}`),
    ),
  ).rejects.toMatchObject({ code: 403, message: 'may not exec' });
});

test('a server that stays silent is given up', async () => {
  await expect(execAgainst(() => {}, { connectTimeoutMs: 200 })).rejects.toThrow('no answer');
});
