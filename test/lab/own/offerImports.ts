import { createInterface } from 'node:readline/promises';
import { clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { messageOf } from '@atoll/kube';
import { HUB_ACCOUNT_OBJECTS } from '@atoll/onboarding';
import { Portal } from '../portal/Portal';
import { runAtollctl } from '../portal/runAtollctl';
import { PlannedImport } from './planImports';

export interface Offer {
  kubeconfig: string;
  imports: PlannedImport[];
  yes?: boolean;
}

const WHAT_IT_MAKES = `On each cluster that you import, Atoll makes its own account with cluster-admin rights: ${HUB_ACCOUNT_OBJECTS.join(' and ')}, with a token.
It installs nothing until you ask for it, and "atollctl delete cluster NAME" takes the account away again.
This portal's sign-in has no password. It listens on loopback, where every user of this machine can reach it.`;

const indented = (text: string) => text.replace(/^/gm, '    ');

async function agrees(question: string, signal?: AbortSignal): Promise<boolean> {
  using terminal = createInterface({ input: process.stdin, output: process.stdout });
  // The terminal would swallow Ctrl-C.
  terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  return /^y(es)?$/i.test((await terminal.question(`${question} [y/N] `, { signal })).trim());
}

/** Checks each context that the hub does not have yet, and imports those that the person agrees to. */
export async function offerImports(
  portal: Portal,
  { kubeconfig, imports, yes }: Offer,
  { log, signal }: { log: (message: string) => void; signal?: AbortSignal },
): Promise<void> {
  const hub = { url: portal.url, token: await portal.token('admin') };
  const known = await (await portal.client('admin')).list(clusterKind);
  const hasGlobal = known.some(each => each.spec.role === 'global');
  const importing = ({ name, context, isGlobal }: PlannedImport, last: string) =>
    runAtollctl(hub, [
      ...['import', name, `--kubeconfig=${kubeconfig}`, `--context=${context}`],
      ...(isGlobal && !hasGlobal ? ['--global', last] : [last]),
    ]);
  const causeOf = (error: unknown) =>
    indented((error as { stderr?: string }).stderr?.trim() || messageOf(error));

  const possible = [];
  for (const each of imports) {
    if (known.some(({ metadata }) => metadata.name === each.name)) continue;
    const role = each.isGlobal && !hasGlobal ? 'the global cluster' : 'the cluster';
    log(`\nThe context ${each.context} would be imported as ${role} ${each.name}`);
    try {
      log(indented((await importing(each, '--dry-run')).replace(/\n.*$/, '')));
      possible.push(each);
    } catch (error) {
      log(`${causeOf(error)}\n    It is left out.`);
    }
  }
  if (!possible.length) return;
  log(`\n${WHAT_IT_MAKES}\n`);
  if (!yes && !process.stdin.isTTY)
    return log('Nothing is imported, since there is no terminal to ask on. Add --yes to go on.');

  for (const each of possible) {
    if (!yes && !(await agrees(`Import ${each.context} as ${each.name}?`, signal))) continue;
    await importing(each, '--wait').then(
      () => log(`${each.name} is imported`),
      (error: unknown) => log(`${each.name} is not ready:\n${causeOf(error)}`),
    );
  }
}
