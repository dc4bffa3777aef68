import { ChildProcess, spawn } from 'node:child_process';

const IDLE_MS = 30_000;

/** It is text, so that it needs no file beside a bundled backend. */
const PROGRAM = `
const running = new Map();
process.on('disconnect', () => process.exit());
process.on('message', ({ id, program, args, input, options }) => {
  if (!program) return running.get(id)?.kill();
  const child = require('node:child_process').execFile(program, args, options, (error, stdout, stderr) => {
    running.delete(id);
    process.send({ id, stdout, failure: error && { message: error.message, killed: error.killed, stderr } });
  });
  running.set(id, child);
  child.stdin?.on('error', () => {}).end(input);
});`;

export interface Launch {
  input: string;
  env: NodeJS.ProcessEnv;
  timeout: number;
  signal: AbortSignal;
}

interface Ending {
  id: number;
  stdout: string;
  failure?: { message: string; killed?: boolean; stderr?: string };
}

/**
 * Starts programs from a small process of its own, which ends when it is idle. Starting one copies
 * the starter's page tables, and a hub with thousands of connections would stand still for that each time.
 */
export class Launcher {
  readonly #waiting = new Map<number, (ending: Omit<Ending, 'id'>) => void>();
  #helper?: ChildProcess;
  #idle?: NodeJS.Timeout;
  #lastId = 0;

  /** Gives the program's output. Its error has `stderr`, and `killed` if the time ran out. */
  run(program: string, args: string[], { input, signal, ...options }: Launch): Promise<string> {
    signal.throwIfAborted();
    clearTimeout(this.#idle);
    const [helper, id] = [(this.#helper ??= this.#start()), ++this.#lastId];
    helper.channel?.ref();
    return new Promise((resolve, reject) => {
      const abort = () => {
        helper.send({ id });
        this.#waiting.get(id)?.({ stdout: '', failure: { message: 'The operation was aborted' } });
      };
      signal.addEventListener('abort', abort);
      this.#waiting.set(id, ({ stdout, failure }) => {
        signal.removeEventListener('abort', abort);
        this.#waiting.delete(id);
        if (!this.#waiting.size) this.#rest();
        if (failure) reject(Object.assign(new Error(failure.message), failure));
        else resolve(stdout);
      });
      helper.send({ id, program, args, input, options: { ...options, maxBuffer: 64 * 2 ** 20 } });
    });
  }

  #start(): ChildProcess {
    const helper = spawn(process.execPath, ['-e', PROGRAM], {
      // Node may need LD_LIBRARY_PATH or OPENSSL_CONF to start. A program gets only its own `env`.
      env: { ...process.env, NODE_OPTIONS: undefined },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const onLoss = () => {
      if (this.#helper !== helper) return;
      this.#helper = undefined;
      for (const end of [...this.#waiting.values()])
        end({ stdout: '', failure: { message: 'the process that runs it has ended' } });
    };
    helper.on('error', onLoss).on('disconnect', onLoss).unref();
    return helper.on('message', (ending: Ending) => this.#waiting.get(ending.id)?.(ending));
  }

  #rest(): void {
    const helper = this.#helper;
    helper?.channel?.unref();
    this.#idle = setTimeout(() => {
      this.#helper = undefined;
      if (helper?.connected) helper.disconnect();
    }, IDLE_MS).unref();
  }
}
