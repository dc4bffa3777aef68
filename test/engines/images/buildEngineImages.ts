import { cp, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { kubernetesProgram } from '../../lab/clusters/kubernetesVersions';
import { programsOf } from '../../lab/engines/labClasses';
import { withImageStore } from '../../lab/images/buildLabImages';
import { peerFile } from '../../lab/podNetworks/peerNetworks';

export const REGISTRY = 'atoll.local';
export const PEERS_IMAGE = `${REGISTRY}/peers:lab`;
const VERSIONS = ['v1.33.4', 'v1.34.3'];

const KUBERNETES = ['kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'kube-proxy'];
const PEERS = [
  ...['capi-core', 'capi-bootstrap', 'capi-control-plane', 'etcd', 'coredns'],
  ...['kamaji', 'proxy-server', 'proxy-agent', 'flanneld', 'flannel', 'install-conf'],
];

export const programPath = (name, version) =>
  programsOf(version)
    ? kubernetesProgram(name, programsOf(version))
    : join(dirname(process.execPath), name);

/** Each image comes with the `aliases` under which kubeadm and Kamaji ask for it. */
export function buildEngineImages() {
  const proxy = join(import.meta.dirname, 'kube-proxy');
  return withImageStore(
    () => {},
    undefined,
    async (store, { debian: base }) => {
      async function build(repository, tag, programs, aliases) {
        const stats = await Promise.all(programs.map(path => stat(path)));
        const image = await store.build({
          ...{ repository, tag, base },
          dockerfile: join(import.meta.dirname, `${repository}.Dockerfile`),
          inputs: [await readFile(proxy), ...stats.map(each => `${each.size} ${each.mtimeMs}`)],
          async fillContext(context) {
            await cp(proxy, join(context, 'kube-proxy'));
            for (const path of programs)
              await cp(path, join(context, 'programs', basename(path)), { dereference: true });
          },
        });
        return { ...image, aliases: aliases.map(name => `${REGISTRY}/${name}`) };
      }

      const images = [];
      for (const version of VERSIONS) {
        const programs = KUBERNETES.map(name => programPath(name, version));
        const aliases = KUBERNETES.map(name => `${name}:${version}`);
        images.push(await build('kubernetes', version, programs, aliases));
      }
      const konnectivity = VERSIONS.flatMap(version =>
        ['server', 'agent'].map(
          part => `kas-network-proxy/proxy-${part}:v0.${version.split('.')[1]}.0`,
        ),
      );
      const aliases = ['etcd:3.6.5-0', 'coredns:v1.12.0', ...konnectivity];
      return [...images, await build('peers', 'lab', PEERS.map(peerFile), aliases)];
    },
  );
}

export const tagCommand = ({ name, aliases }) => [
  ...['ctr', '--namespace=k8s.io', 'images', 'tag', '--force', name],
  ...aliases,
];
