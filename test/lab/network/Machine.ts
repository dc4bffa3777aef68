import { Daemon } from '../processes/Daemon';
import { run, RunOptions } from '../processes/run';
import { Supervisor } from '../processes/Supervisor';

const NAMESPACES = ['--net', '--mount', '--uts', '--ipc'];
// The shell is process 1 and reaps orphans while it waits for `cat`. When the lab closes the pipe,
// or dies, the shell ends, and the kernel ends every process, mount and link of the machine.
const INIT = ['sh', '-c', 'echo running; cat; exit'];

/** A host of the lab: a set of namespaces that nothing on the real host refers to. */
export class Machine {
  static async start(supervisor: Supervisor, logPath: string): Promise<Machine> {
    const init = supervisor.start({
      command: ['unshare', ...NAMESPACES, '--pid', '--mount-proc', '--kill-child', ...INIT],
      logPath,
      stopBy: 'end-of-input',
    });
    await init.until('a machine to start', () => init.output().startsWith('running'));
    const machine = new Machine(init);
    await machine.run(['ip', 'link', 'set', 'lo', 'up']);
    return machine;
  }

  private constructor(private readonly init: Daemon) {}

  get pid(): number {
    if (this.init.pid === undefined) throw new Error('The machine is off');
    return this.init.pid;
  }

  /** The command line that runs `command` on this machine. */
  enter(command: string[]): string[] {
    const processes = `--pid=/proc/${this.pid}/ns/pid_for_children`;
    return ['nsenter', `--target=${this.pid}`, ...NAMESPACES, processes, '--', ...command];
  }

  /** Like `enter`, for the network alone. It does not fork, so signals reach the command. */
  enterNetwork(command: string[]): string[] {
    return ['nsenter', `--target=${this.pid}`, '--net', '--', ...command];
  }

  run(command: string[], options?: RunOptions): Promise<string> {
    return run(this.enter(command), options);
  }

  async runAll(commands: string[][]): Promise<void> {
    for (const command of commands) await this.run(command);
  }

  powerOff(): Promise<void> {
    return this.init.stop();
  }
}
