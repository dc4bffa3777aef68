import { chmod, cp, mkdir, symlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { execa } from 'execa';

/** What the guest needs before it can see the folder with the rest. */
const MODULES = ['virtio_pci', 'virtio_console', 'virtio_net', '9pnet_virtio', '9p'];
const FOLDERS = ['app', 'dev', 'etc', 'kernel', 'proc', 'run', 'sys', 'tmp', 'var'];

/** The guest's root. Its programs are the host's own, so it needs busybox only to mount them. */
export async function buildInitramfs(dir, kernel) {
  const root = join(dir, 'root');
  const copy = (from, to) => cp(from, join(root, to), { dereference: true });
  for (const folder of FOLDERS) await mkdir(join(root, folder), { recursive: true });
  for (const folder of ['bin', 'sbin', 'lib', 'lib64']) {
    await symlink(`usr/${folder}`, join(root, folder));
  }
  await symlink('/run', join(root, 'var/run'));
  await mkdir(join(root, 'usr'));
  await copy(join(import.meta.dirname, 'init.sh'), 'init');
  await chmod(join(root, 'init'), 0o755);

  const { stdout: busybox } = await execa('sh', ['-c', 'command -v busybox']);
  await copy(busybox, 'busybox');
  // It fails for a static busybox, which needs no library.
  const linked = await execa('ldd', [busybox], { reject: false });
  for (const library of linked.stdout.match(/\/\S+/g) ?? []) {
    await copy(library, library.replace(/^(\/usr)?/, 'usr'));
  }

  const where = ['--dirname', kernel.dir, '--set-version', kernel.version];
  const { stdout } = await execa('modprobe', [...where, '--show-depends', '--all', ...MODULES]);
  const inOrder = [...new Set(stdout.match(/(?<=^insmod )\S+/gm))];
  for (const [index, file] of inOrder.entries()) {
    await copy(file, `modules/${100 + index}-${basename(file)}`);
  }

  const archive = join(dir, 'initramfs');
  await execa('sh', ['-c', 'find . | busybox cpio -o -H newc >"$0"', archive], { cwd: root });
  return archive;
}
