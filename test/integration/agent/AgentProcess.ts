import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../../lab';

const MS_PER_TICK = 10;

/** `VmRSS` is what it has resident now, and `VmHWM` the most that it has ever had. */
export function megabytesOf(pid, field = 'VmRSS') {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  return Math.round((Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)[1]) * 1024) / 1e6);
}

export function cpuMsOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ');
  return (Number(fields[13]) + Number(fields[14])) * MS_PER_TICK;
}

/** An agent in a process of its own, bundled and started as the image does it. */
export class AgentProcess {
  static async bundle(dir) {
    const outfile = join(dir, 'agent.cjs');
    const flags = [
      '--bundle',
      '--platform=node',
      '--minify-whitespace',
      '--minify-syntax',
      `--outfile=${outfile}`,
    ];
    await execa('esbuild', [join(import.meta.dirname, 'main.ts'), ...flags], {
      preferLocal: true,
      cwd: ROOT,
    });
    return outfile;
  }

  constructor(bundle, settings, prefix = []) {
    const dockerfile = readFileSync(join(ROOT, 'packages/agent/Dockerfile'), 'utf8');
    const flags = JSON.parse(/^ENTRYPOINT (.*)$/m.exec(dockerfile)[1]).slice(1, -1);
    const [program, ...args] = [...prefix, process.execPath, ...flags, bundle];
    const env = { ATOLL_AGENT_SETTINGS: JSON.stringify(settings) };
    this.child = execa(program, args, { env, reject: false, stderr: 'inherit' });
  }

  get cpuMs() {
    return cpuMsOf(this.child.pid);
  }

  get peakMegabytes() {
    return megabytesOf(this.child.pid, 'VmHWM');
  }

  async stop(signal) {
    this.child.kill(signal);
    await this.child;
  }
}
