import { ChildProcess, spawn } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '@atoll/kube';
import { waitFor } from './waitFor';

const STOP_TIMEOUT_MS = 20_000;
const START_TIMEOUT_MS = 180_000;

/** A prefix by which the kernel kills a command when this process ends, even by SIGKILL. */
export const DIES_WITH_PARENT = ['setpriv', '--pdeathsig', 'KILL'];

export interface DaemonOptions {
  command: string[];
  cwd?: string;
  logPath: string;
  /** A signal, or the end of its standard input. The default is SIGKILL. */
  stopBy?: NodeJS.Signals | 'end-of-input';
}

/** A long-running child process that writes to a log file. */
export class Daemon {
  readonly ended: Promise<void>;
  readonly #child: ChildProcess;
  readonly #end = new AbortController();

  constructor(private readonly options: DaemonOptions) {
    const [program = '', ...args] = options.command;
    mkdirSync(dirname(options.logPath), { recursive: true });
    const log = openSync(options.logPath, 'w');
    // Its own session keeps the terminal's Ctrl-C away, so that things stop in order. The bare
    // environment keeps the host's proxy settings away.
    this.#child = spawn(program, args, {
      cwd: options.cwd,
      detached: true,
      env: { PATH: process.env.PATH },
      stdio: ['pipe', log, log],
    });
    closeSync(log);
    this.ended = new Promise<string>(resolve => {
      this.#child.once('error', error => resolve(error.message));
      this.#child.once('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
    }).then(cause => this.#end.abort(new Error(`A lab process ended (${cause})`)));
  }

  /** Undefined once the process has ended, since the id may then be another's. */
  get pid(): number | undefined {
    return this.#end.signal.aborted ? undefined : this.#child.pid;
  }

  output(): string {
    return readFileSync(this.options.logPath, 'utf8');
  }

  /** Like `waitFor`, but fails at once if the process ends, and shows the end of the log. */
  async until(description: string, check: () => unknown): Promise<void> {
    try {
      await waitFor(description, check, { signal: this.#end.signal, timeoutMs: START_TIMEOUT_MS });
    } catch (error) {
      throw new Error(`${messageOf(error)}\n${this.#tail()}`, { cause: error });
    }
  }

  async stop(): Promise<void> {
    const { stopBy = 'SIGKILL' } = this.options;
    if (stopBy === 'end-of-input') this.#child.stdin?.destroy();
    else this.#child.kill(stopBy);
    const timer = setTimeout(() => this.#child.kill('SIGKILL'), STOP_TIMEOUT_MS);
    await this.ended;
    clearTimeout(timer);
  }

  #tail(): string {
    try {
      const lines = this.output().trimEnd().split('\n').slice(-8);
      return [`The end of ${this.options.logPath}:`, ...lines].join('\n');
    } catch {
      return `${this.options.logPath} is gone.`;
    }
  }
}
