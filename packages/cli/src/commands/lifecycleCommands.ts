import {
  clusterKind,
  clusterSetKind,
  Provision,
  Resource,
  ResourceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { Command, InvalidArgumentError } from 'commander';
import { connectToHub } from '../hub/connectToHub';
import { timeoutOption, waitUntilReady } from '../hub/waiting';
import { withConfirmation, yesOption } from '../input/withConfirmation';
import { labelOf } from '../output/labelOf';
import { printWarnings } from '../output/printWarnings';
import { adoptCommand } from './adoptCommand';

interface ChangeOptions {
  dryRun?: boolean;
  yes?: boolean;
  wait?: boolean;
  timeout: number;
}

interface ScaleOptions extends ChangeOptions {
  pool?: string;
  class?: string;
  max?: number;
  fixed?: boolean;
  controlPlane?: boolean;
}

function count(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

const changeCommand = (name: string) =>
  new Command(name)
    .option('--dry-run', 'check it and change nothing')
    .option('--wait', 'until it is done')
    .addOption(yesOption())
    .addOption(timeoutOption());

async function change<Spec, Status>(
  kind: ResourceKind<Spec, Status>,
  name: string,
  edit: (resource: Resource<Spec, Status>) => Spec,
  { dryRun, yes, wait, timeout }: ChangeOptions,
): Promise<void> {
  const hub = connectToHub();
  const current = await hub.get(kind, { name });
  const input = { metadata: current.metadata, spec: edit(current) };
  const {
    resource,
    outcome,
    warnings = [],
    destroys = [],
  } = await withConfirmation({ yes }, confirm => hub.apply(kind, input, { dryRun, confirm }));
  printWarnings([...warnings, ...destroys]);
  console.log(`${labelOf(resource)} ${outcome}${dryRun ? ' (dry run)' : ''}`);
  if (wait && !dryRun) await waitUntilReady(hub, kind, resource, timeout);
}

function scaled(provision: Provision, replicas: number, options: ScaleOptions): Provision {
  const { controlPlane, workers = [] } = provision;
  const { max } = options;
  if (options.controlPlane && max !== undefined) throw new Error('Only a pool takes --max');
  if (options.controlPlane) return { ...provision, controlPlane: { ...controlPlane, replicas } };
  if (!options.pool && workers.length > 1)
    throw new Error(`Name a pool with --pool: ${workers.map(pool => pool.name).join(', ')}`);
  const name = options.pool ?? workers[0]?.name ?? 'default';
  if (max === undefined && !options.fixed && workers.find(pool => pool.name === name)?.autoscale)
    throw new Error(
      `The pool ${name} is autoscaled. Give its bounds with --max, or end that with --fixed`,
    );
  const size =
    max === undefined
      ? { replicas, autoscale: undefined }
      : { replicas: undefined, autoscale: { min: replicas, max } };
  if (workers.length && !workers.some(pool => pool.name === name))
    printWarnings([`${name} is a new pool, beside ${workers.map(pool => pool.name).join(', ')}`]);
  const changed = { name, ...size, ...(options.class && { class: options.class }) };
  const pools = workers.some(pool => pool.name === name) ? workers : [...workers, changed];
  return {
    ...provision,
    workers: pools.map(pool => (pool.name === name ? { ...pool, ...changed } : pool)),
  };
}

const scaleCommand = changeCommand('scale')
  .description("Sets the size of a workload cluster's worker pool, or adds a pool")
  .argument('<cluster>')
  .argument('<replicas>', 'how many machines', count)
  .option('--pool <name>', 'default: its only one')
  .option('--class <name>', "the pool's worker class")
  .option('--max <machines>', 'leave its size to the autoscaler, from <replicas> up to this', count)
  .option('--fixed', 'take the pool from the autoscaler')
  .option('--control-plane', 'scale the control plane instead')
  .action((name: string, replicas: number, options: ScaleOptions) =>
    change(
      clusterKind,
      name,
      ({ spec }) => ({ ...spec, provision: scaled(spec.provision ?? {}, replicas, options) }),
      options,
    ),
  );

const upgradeCommand = changeCommand('upgrade')
  .description("Upgrades a workload cluster's Kubernetes, or the agents of a cluster set")
  .argument('<name>', 'a cluster, or with --set a cluster set')
  .argument('[version]', 'such as v1.34.3')
  .option('--set', 'bring its members, one by one, to the chart and image that the hub came with')
  .action(
    (name: string, version: string | undefined, options: ChangeOptions & { set?: boolean }) => {
      if (Boolean(version) === Boolean(options.set))
        throw new Error('Give either a version, such as v1.34.3, or --set');
      return options.set
        ? change(
            clusterSetKind,
            name,
            ({ spec, status }) => ({ ...spec, agents: { ...spec.agents, ...status.newestAgents } }),
            options,
          )
        : change(
            clusterKind,
            name,
            ({ spec }) => ({ ...spec, provision: { ...spec.provision, version } }),
            options,
          );
    },
  );

const joinCommand = new Command('join-command')
  .description('Prints the command that joins a machine to a hosted control plane')
  .argument('<cluster>')
  .action(async (name: string) => {
    const { command, expiresAt } = await connectToHub().workerJoin(name);
    console.error(
      `Run this as root on each machine, which needs kubeadm and a kubelet. It works until ${expiresAt}.\n`,
    );
    console.log(command);
  });

export const lifecycleCommands = [scaleCommand, upgradeCommand, adoptCommand, joinCommand];
