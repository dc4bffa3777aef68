import {
  AtollClient,
  ClusterSet,
  clusterKind,
  clusterSetKind,
  extensionInstallKind,
} from '@atoll/backstage-plugin-atoll-common';
import { Finding } from '@atoll/diagnosis';
import { chosenHub, connectToHub } from '../hub/connectToHub';
import { readLogin } from '../login/savedLogin';
import { formatChecks } from '../output/formatChecks';
import { clusterFields, clusterSetFields, installFields } from './namedFields';
import { Report } from './Report';
import { within } from './within';

/** People gather when things are slow, and the hub itself waits for clusters that do not answer. */
const ANSWER_MS = 20_000;

function concealLogin(report: Report): void {
  try {
    const login = readLogin();
    report.conceal(login?.accessToken, login?.refreshToken);
  } catch {
    // A damaged file gave no credential, and matters only if it is needed to sign in.
  }
}

/** Gives nothing if no portal is set, or if it does not answer soon. */
export function askHub(report: Report) {
  report.conceal(process.env.ATOLL_TOKEN);
  concealLogin(report);
  return report.attempt('hub', async () => {
    if (!chosenHub()) return undefined;
    const client = connectToHub();
    // The request may renew the sign-in.
    const listed = within(ANSWER_MS, client.list(clusterSetKind));
    return { client, sets: await listed.finally(() => concealLogin(report)) };
  });
}

export async function gatherHub(hub: AtollClient, set: ClusterSet, report: Report): Promise<void> {
  const copy = (name: string, read: () => Promise<unknown>) =>
    report.attempt(`hub: ${name}`, async () =>
      report.addYaml(['hub', `${name}.yaml`], await within(ANSWER_MS, read())),
    );
  // A cluster that is leaving is no longer in the spec.
  const members = new Set([
    ...set.spec.clusters,
    ...(set.status.members ?? []).map(each => each.name),
  ]);
  await Promise.all([
    report.addYaml(['hub', 'clusterset.yaml'], clusterSetFields(set)),
    copy('clusters', async () =>
      (await hub.list(clusterKind))
        .filter(({ metadata, spec }) => members.has(metadata.name) || spec.role === 'global')
        .map(clusterFields),
    ),
    copy('installs', async () =>
      (await hub.list(extensionInstallKind))
        .filter(
          ({ spec: { extension, cluster } }) =>
            extension === 'atoll-broker' || (extension === 'atoll-mesh' && members.has(cluster)),
        )
        .map(installFields),
    ),
  ]);
}

/** For when the hub may reach clusters that the kubeconfigs do not. */
export async function gatherHubDiagnosis(hub: AtollClient, name: string, report: Report) {
  await report.attempt('hub: diagnosis', async () => {
    const view = hub.view<{ items: Finding[] }>(clusterSetKind, { name }, 'diagnosis');
    const { items } = await within(ANSWER_MS, view);
    await report.addText(['hub', 'diagnosis.txt'], `${formatChecks(items)}\n`);
  });
}
