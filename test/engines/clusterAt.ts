import { run } from '../lab/processes/run';

/** A cluster that an engine has made, as its administrator reaches it. */
export function clusterAt(kubeconfigPath) {
  const env = {
    KUBECONFIG: kubeconfigPath,
    KUBECACHEDIR: `${kubeconfigPath}.cache`,
    no_proxy: '*',
  };
  const kubectl = (args, { input } = {}) => run(['kubectl', ...args], { input, env });
  return {
    kubectl,
    list: async line => JSON.parse(await kubectl(['get', ...line.split(' '), '-ojson'])).items,
  };
}
