// Node runs this file as it is, so it takes only types from the rest of the lab.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { constants } from 'node:os';
import { basename, dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Reply } from './Reply';

async function ask(socketPath: string, args: string[]): Promise<Reply> {
  const failure = (reason: string) => ({ stdout: '', stderr: `error: ${reason}\n`, exitCode: 1 });
  try {
    // A socket's path may have only about 100 bytes.
    process.chdir(dirname(socketPath));
    const socket = connect(basename(socketPath));
    await once(socket, 'connect');
    socket.write(`${JSON.stringify(args)}\n`);
    const answer = await text(socket).catch(() => '');
    return answer ? (JSON.parse(answer) as Reply) : failure('The lab stopped before it answered.');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const isAbsent = code === 'ENOENT' || code === 'ECONNREFUSED';
    return failure(isAbsent ? 'The lab is not running. Start it with: npm start' : message);
  }
}

const [socketPath = '', ...args] = process.argv.slice(2);
const reply = await ask(socketPath, args);
process.stdout.write(reply.stdout);
process.stderr.write(reply.stderr);
process.exitCode = reply.exitCode;
if (reply.run) {
  const [program = '', ...rest] = reply.run;
  const { status, signal, error } = spawnSync(program, rest, { stdio: 'inherit' });
  if (error) console.error(`error: ${error.message}`);
  process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? 1);
}
