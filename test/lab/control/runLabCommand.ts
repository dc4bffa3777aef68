import { messageOf } from '@atoll/kube';
import { Argument, Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { LAB_USERS, LabUser } from '../clusters/labUsers';
import { Lab } from '../Lab';
import { POD_NETWORKS } from '../state/LabState';
import { ClusterSpec, MAX_NODES } from '../state/planCluster';
import { Reply } from './Reply';

export interface Portal {
  token(user: LabUser): Promise<string>;
  stop(): Promise<void>;
  start(): Promise<void>;
}

/** Each throws, with the reason, when its part is not there. */
export interface Controlled {
  lab: () => Lab;
  portal: () => Portal;
}

/** Carries out one `atoll-lab` command line. */
export async function runLabCommand(args: string[], controlled: Controlled): Promise<Reply> {
  const reply: Reply = { stdout: '', stderr: '', exitCode: 0 };
  const program = new Command('atoll-lab')
    .description('Controls the lab and the portal that `npm start` runs')
    .exitOverride()
    .configureOutput({
      writeOut: text => (reply.stdout += text),
      writeErr: text => (reply.stderr += text),
    });
  addPortalCommands(program, controlled, reply);
  addClusterCommands(program, controlled, reply);
  addFailureCommands(program, controlled);
  try {
    await program.parseAsync(args, { from: 'user' });
    return reply;
  } catch (error) {
    if (error instanceof CommanderError) return { ...reply, exitCode: error.exitCode };
    return { ...reply, stderr: `error: ${messageOf(error)}\n`, exitCode: 1 };
  }
}

function addPortalCommands(program: Command, { portal }: Controlled, reply: Reply): void {
  program
    .command('token')
    .description("print a user's token for the portal")
    .addArgument(new Argument('<user>').choices(LAB_USERS))
    .action(async (user: LabUser) => {
      reply.stdout = `${await portal().token(user)}\n`;
    });
  program
    .command('stop')
    .description('stop everything, as Ctrl-C does')
    .action(() => void process.kill(process.pid, 'SIGINT'));
  program
    .command('stop-portal')
    .description('stop the portal; the clusters go on')
    .action(() => portal().stop());
  program
    .command('start-portal')
    .description('start the portal again')
    .action(() => portal().start());
  program
    .command('restart-portal')
    .description('stop the portal and start it')
    .action(async () => {
      await portal().stop();
      await portal().start();
    });
}

type AddOptions = Pick<ClusterSpec, 'apiOnly' | 'network'> & { workers?: number };

function toCount(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < MAX_NODES) return Number(text);
  throw new InvalidArgumentError(`It must be a number from 0 to ${MAX_NODES - 1}.`);
}

function addClusterCommands(program: Command, { lab }: Controlled, reply: Reply): void {
  program
    .command('add <name>')
    .description('start a new cluster with one gateway node')
    .addOption(new Option('--api-only', 'give it no node').conflicts(['network', 'workers']))
    .addOption(new Option('--network <name>', 'its pod network').choices(POD_NETWORKS))
    .addOption(new Option('--workers <count>', 'nodes besides the gateway').argParser(toCount))
    .action(async (name: string, { workers = 0, ...spec }: AddOptions) => {
      if (lab().clusters.some(cluster => cluster.name === name)) {
        throw new Error(`The lab already has a cluster ${name}`);
      }
      const nodes = [
        { name: `${name}-gateway-1`, gateway: true },
        ...Array.from({ length: workers }, (_, n) => ({ name: `${name}-worker-${n + 1}` })),
      ];
      const cluster = await lab().addCluster({ name, ...spec, nodes });
      const names = cluster.nodes.map(node => node.name).join(', ') || 'no node';
      reply.stderr = `Started ${name}, with ${names}. Its kubeconfig: atoll-lab kubeconfig ${name}\n`;
    });
  program
    .command('remove <name>')
    .description('stop a cluster and delete its data')
    .action((name: string) => lab().removeCluster(name));
  program
    .command('kubeconfig <name>')
    .description("print a cluster's kubeconfig")
    .addOption(new Option('--user <user>', 'who signs in').choices(LAB_USERS).default('admin'))
    .action((name: string, { user }: { user: LabUser }) => {
      reply.stdout = lab().cluster(name).kubeconfig(user);
    });
  program
    .command('credential <name>')
    .description("print a user's login for a cluster, as kubectl asks for it")
    .addArgument(new Argument('<user>').choices(LAB_USERS))
    .action((name: string, user: LabUser) => {
      const status = { token: lab().cluster(name).connectionOf(user).token };
      reply.stdout = JSON.stringify({
        apiVersion: 'client.authentication.k8s.io/v1beta1',
        kind: 'ExecCredential',
        status,
      });
    });
  program
    .command('exec <cluster> <node> <command...>')
    .description('run a command on a node; put -- before it')
    .action((cluster: string, node: string, command: string[]) => {
      reply.run = lab().cluster(cluster).node(node).enter(command);
    });
}

function addFailureCommands(program: Command, { lab }: Controlled): void {
  program
    .command('stop-node <cluster> <node>')
    .description("cut a node's power")
    .action((cluster: string, node: string) => lab().cluster(cluster).stopNode(node));
  program
    .command('start-node <cluster> <node>')
    .description('start a stopped node')
    .action((cluster: string, node: string) => lab().cluster(cluster).startNode(node));
  program
    .command('partition <cluster>')
    .description('cut a cluster off from the other clusters and the host')
    .action((cluster: string) => lab().cluster(cluster).partition());
  program
    .command('heal <cluster>')
    .description('end a partition')
    .action((cluster: string) => lab().cluster(cluster).heal());
}
