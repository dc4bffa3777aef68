import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { cacheDir } from '../lab/clusters/kubernetesVersions';
import { Daemon, DIES_WITH_PARENT } from '../lab/processes/Daemon';
import { buildInitramfs } from './buildInitramfs';

/** On QEMU's network. Were it not restricted, `router` would lead to all of the host's loopback. */
export const UPLINK = { guest: '10.0.2.15/24', router: '10.0.2.2', forwards: '10.0.2.100' };

// With addresses that repeat, QEMU translates a program once, and not at each of its starts.
const KERNEL_FLAGS = 'console=ttyS0 quiet panic=-1 mitigations=off norandmaps';
const PATIENCE_SECONDS = 45;

/** Debian's kernel in QEMU. It reads the host's /usr, and can write to nothing of the host's. */
export class Guest {
  #turn = Promise.resolve();

  /**
   * @param app A folder that the guest sees as /app.
   * @param ports Those of the host's loopback that it may dial. It reaches nothing else.
   */
  static async boot(dir, { app, ports }) {
    const kernel = findKernel();
    const socketPath = join(dir, 'scripts.socket');
    const server = createServer().listen(socketPath).unref();
    const connected = once(server, 'connection');
    const folders = { usr: '/usr', kernel: kernel.dir, app };
    const forwards = ports.map(
      port => `guestfwd=tcp:${UPLINK.forwards}:${port}-cmd:socat - TCP:127.0.0.1:${port}`,
    );
    const command = [
      ...[...DIES_WITH_PARENT, 'qemu-system-x86_64', '-nodefaults', '-no-reboot'],
      ...['-accel', 'tcg', '-cpu', 'qemu64,+rdrand', '-m', '1536'],
      // Its clock counts instructions, so a slow or busy host makes no agent miss a probe.
      ...['-icount', 'shift=0'],
      ...['-display', 'none', '-serial', 'stdio', '-append', KERNEL_FLAGS],
      ...['-kernel', join(kernel.dir, `boot/vmlinuz-${kernel.version}`)],
      ...['-initrd', await buildInitramfs(dir, kernel)],
      ...Object.entries(folders).flatMap(([tag, path]) => [
        '-virtfs',
        `local,path=${path},mount_tag=${tag},security_model=none,readonly=on,multidevs=remap`,
      ]),
      ...['-netdev', ['user,id=uplink,restrict=on,ipv6=off', ...forwards].join()],
      ...['-device', 'virtio-net-pci,netdev=uplink,romfile='],
      ...['-chardev', `socket,id=scripts,path=${socketPath}`],
      ...['-device', 'virtio-serial-pci', '-device', 'virtserialport,chardev=scripts'],
    ];
    const qemu = new Daemon({ command, logPath: join(dir, 'console.log') });
    try {
      await qemu.until('the guest to boot', () => qemu.output().includes('The guest is up'));
    } catch (error) {
      await qemu.stop();
      throw error;
    }
    const [socket] = await connected;
    server.close();
    return new Guest(qemu, socket);
  }

  constructor(qemu, socket) {
    this.qemu = qemu;
    this.socket = socket;
    this.replies = createInterface(socket)[Symbol.asyncIterator]();
  }

  /** Gives what a shell script prints. The first command that fails ends it, and throws. */
  run(script) {
    const result = this.#turn.then(() => this.#exchange(script));
    this.#turn = result.catch(() => {});
    return result;
  }

  /**
   * Repeats `check` until it no longer throws, and gives its result. The wait goes by the guest's
   * clock, which may be twenty times slower than the host's.
   */
  async until(check) {
    for (let attempt = 1; ; attempt++) {
      try {
        return await check();
      } catch (error) {
        if (attempt === PATIENCE_SECONDS) throw error;
      }
      await this.run('sleep 1');
    }
  }

  stop() {
    return this.qemu.stop();
  }

  async #exchange(script) {
    this.socket.write(`${btoa(script)}\n`);
    const { value, done } = await this.replies.next();
    if (done) throw new Error(`The guest has stopped:\n${this.qemu.output()}`);
    const [code, encoded] = value.split(' ');
    const output = Buffer.from(encoded, 'base64').toString().trim();
    if (code !== '0') throw new Error(`${script}\nended with code ${code}: ${output}`);
    return output;
  }
}

function findKernel() {
  const dir = join(cacheDir(), 'guest-kernel');
  if (!existsSync(dir)) throw new Error(`${dir} is missing. On Debian, run: npm test -- kernel`);
  return { dir, version: readdirSync(join(dir, 'lib/modules'))[0] };
}
