import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { WebSocket } from 'ws';
import { DialAgent } from '../connection/dial';
import { KubeConnection } from '../connection/KubeConnection';
import { builtinTypes } from '../objects/builtinTypes';
import { KubeError, messageOf } from './KubeError';
import { objectPath } from './objectPath';

// The API server passes this version on to the kubelet, so an open socket shows that the node
// answers. Version 5 adds only a way to close standard input.
const PROTOCOL = 'v4.channel.k8s.io';
/** The first byte of each message. */
const CHANNELS = { stdout: 1, stderr: 2, status: 3 };

export interface ExecRequest {
  namespace: string;
  pod: string;
  container: string;
  command: string[];
  connectTimeoutMs: number;
  runTimeoutMs: number;
  /** For both outputs together. */
  maxBytes: number;
}

export interface ExecResult {
  stdout: string;
  stderr: string;
  /** Why the command did not run to a good end. What it printed until then is kept. */
  failure?: string;
}

async function dial(connection: KubeConnection, request: ExecRequest): Promise<WebSocket> {
  const { server, token, tokenFile } = connection;
  const url = new URL(server);
  const pod = objectPath(builtinTypes.pod, { namespace: request.namespace, name: request.pod });
  url.pathname = `${url.pathname.replace(/\/$/, '')}${pod}/exec`;
  url.search = new URLSearchParams([
    ['container', request.container],
    ['stdout', 'true'],
    ['stderr', 'true'],
    ...request.command.map(word => ['command', word]),
  ]).toString();
  const bearer = tokenFile ? (await readFile(tokenFile, 'utf8')).trim() : token;
  const options = {
    agent: url.protocol === 'https:' ? new DialAgent(connection) : undefined,
    headers: { 'user-agent': 'atoll', ...(bearer && { authorization: `Bearer ${bearer}` }) },
  };
  return new WebSocket(url, PROTOCOL, options);
}

function failureIn(status: string): string | undefined {
  try {
    const outcome = JSON.parse(status) as { status?: string; message?: string };
    return outcome.status === 'Success' ? undefined : (outcome.message ?? 'it failed');
  } catch {
    return 'the connection closed before it ended';
  }
}

/** Runs a command with no input. It throws only if it cannot get through to the container. */
export async function execInPod(
  connection: KubeConnection,
  request: ExecRequest,
): Promise<ExecResult> {
  const socket = await dial(connection, request);
  const received: Buffer[] = [];
  const read = (channel: number) =>
    Buffer.concat(
      received.filter(each => each[0] === channel).map(each => each.subarray(1)),
    ).toString();

  let timer: NodeJS.Timeout | undefined;
  try {
    const failure = await new Promise<string | undefined>((resolve, reject) => {
      let fail = (reason: string) => reject(new Error(reason));
      let room = request.maxBytes;
      timer = setTimeout(() => fail('no answer in time'), request.connectTimeoutMs);
      socket.once('open', () => {
        fail = resolve;
        clearTimeout(timer);
        timer = setTimeout(() => fail('it did not end in time'), request.runTimeoutMs);
      });
      socket.once('unexpected-response', (_, response) => {
        const refuse = (body: string) =>
          reject(KubeError.fromResponse(response.statusCode ?? 0, body));
        text(response).then(refuse, reject);
      });
      socket.on('message', (message: Buffer) => {
        if (message[0] !== CHANNELS.status) room -= message.length - 1;
        if (room < 0) fail(`it printed more than ${request.maxBytes} bytes`);
        else received.push(message);
      });
      socket.on('error', error => fail(messageOf(error)));
      socket.once('close', () => resolve(failureIn(read(CHANNELS.status))));
    });
    return { stdout: read(CHANNELS.stdout), stderr: read(CHANNELS.stderr), failure };
  } finally {
    clearTimeout(timer);
    socket.terminate();
  }
}
