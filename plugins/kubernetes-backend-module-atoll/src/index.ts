export { AtollClustersSupplier } from './AtollClustersSupplier';
export { kubernetesModuleAtoll as default } from './module';
