import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { FORWARDING_COMMANDS, mountCommands } from '../../lab/nodes/bootCommands';
import { cniPluginDir } from '../../lab/nodes/checkHost';
import { snapshotterFor } from '../../lab/nodes/importImages';
import { containerdConfig, GUEST_KUBELET } from '../../lab/nodes/nodeFiles';
import { removeCgroups } from '../../lab/nodes/removeCgroups';
import { run } from '../../lab/processes/run';
import { programPath, tagCommand } from '../images/buildEngineImages';

const CLEAN = ['env', '-i', 'HOME=/run', 'PATH=/usr/local/bin:/usr/sbin:/usr/bin'];
/** kubeadm and a CNI write there, so a machine has its own layer over the host's. */
const LAYERED = ['etc', 'opt', 'usr'];

/** A Linux machine as a person would prepare it: with containerd, kubeadm and a kubelet, and in no cluster. */
export class Host {
  #machine;

  constructor(name, slot, { lab, images, unpacked }) {
    Object.assign(this, { name, slot, images, unpacked }, { facilities: lab.facilities });
    this.dir = join(lab.dir, 'clusters/.hosts/nodes', name);
    this.address = lab.facilities.network.addressOf(slot);
  }

  enter(command) {
    return this.#machine.enter([...CLEAN, ...command]);
  }

  /** Runs a script as root. */
  sh(script) {
    return run(this.enter(['sh', '-e']), { input: script });
  }

  write(path, input, mode = '644') {
    // Node's pipes are sockets, which /dev/stdin cannot open.
    const script = 'cat | install -D --mode="$1" /dev/stdin "$2"';
    return run(this.enter(['sh', '-c', script, 'sh', mode, path]), { input });
  }

  /** As installing the packages of that version does. */
  async install(version, programs = ['kubeadm', 'kubelet']) {
    for (const name of programs)
      await run(this.enter(['ln', '-sf', programPath(name, version), `/usr/local/bin/${name}`]));
  }

  async tag(image) {
    await run(this.enter(tagCommand(image)));
  }

  async boot(version) {
    const { network, images } = this.facilities;
    await mkdir(this.dir, { recursive: true });
    await this.unpacked.giveTo(this.dir);
    this.#machine = await network.startMachine(this.slot, join(this.dir, 'logs/machine.log'));
    await this.#machine.runAll([
      ['sysctl', '-w', `kernel.hostname=${this.name}`],
      ...LAYERED.flatMap(name => {
        const [upper, work] = ['upper', 'work'].map(part => join(this.dir, part, name));
        const options = `lowerdir=/${name},upperdir=${upper},workdir=${work}`;
        return [
          ['mkdir', '--parents', upper, work],
          ['mount', '--no-mtab', '--types=overlay', `--options=${options}`, 'overlay', `/${name}`],
        ];
      }),
      ...mountCommands(this.dir),
      ...FORWARDING_COMMANDS,
    ]);
    await this.sh(`mkdir -p /opt/cni/bin; ln -sf ${cniPluginDir()}/* /opt/cni/bin`);
    await this.install(version);
    for (const name of ['systemctl', 'keep-kubelet'])
      await this.write(
        `/usr/local/bin/${name}`,
        await readFile(join(import.meta.dirname, name), 'utf8'),
        '755',
      );
    // Nothing answers there. CoreDNS would take a loopback address for a loop.
    await this.write('/etc/resolv.conf', `nameserver ${network.addressOf(2)}\n`);
    await this.write('/etc/hosts', `127.0.0.1 localhost\n${this.address} ${this.name}\n`);
    await this.write(
      '/etc/kubelet.d/lab.conf',
      JSON.stringify({ ...GUEST_KUBELET, providerID: `lab://${this.name}` }),
    );
    await this.write(
      '/etc/containerd/config.toml',
      containerdConfig({
        ...{ cniConfigDir: '/etc/cni/net.d', cniPluginDir: '/opt/cni/bin' },
        ...{ pauseImage: images.pause.name, snapshotter: await snapshotterFor(this.dir) },
      }),
    );
    const containerd = this.#start('containerd');
    await containerd.until(`containerd on ${this.name}`, () =>
      containerd.output().includes('containerd successfully booted'),
    );
    for (const image of this.images) await this.tag(image);
    this.#start('keep-kubelet');
  }

  async destroy() {
    await this.facilities.network.unplug(this.slot);
    await this.#machine?.powerOff();
    await removeCgroups(this.dir);
    await rm(this.dir, { recursive: true, force: true, maxRetries: 3 });
  }

  #start(program) {
    return this.facilities.supervisor.start({
      command: this.enter([program]),
      logPath: join(this.dir, 'logs', `${program}.log`),
      stopBy: 'end-of-input',
    });
  }
}
