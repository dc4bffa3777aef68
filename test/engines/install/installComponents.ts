import { readFile } from 'node:fs/promises';
import { parseAllDocuments } from 'yaml';
import { peerFile } from '../../lab/podNetworks/peerNetworks';
import { PEERS_IMAGE } from '../images/buildEngineImages';
import { selfSigned } from './selfSigned';

export const applyAll = (cluster, items) =>
  cluster.kubectl(['apply', '--server-side', '-f-'], {
    input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  });

export const documentsOf = text => parseAllDocuments(text).flatMap(each => each.toJS() ?? []);

/** What cert-manager would do: a Secret for each Certificate, and its authority in the webhooks. */
async function issueCertificates(objects) {
  const secrets = [];
  for (const { metadata, spec } of objects.filter(each => each.kind === 'Certificate')) {
    const { namespace, name } = metadata;
    const stringData = await selfSigned(spec.dnsNames);
    const secret = { namespace, name: spec.secretName };
    secrets.push({ apiVersion: 'v1', kind: 'Secret', metadata: secret, stringData });
    for (const { metadata, webhooks, spec } of objects) {
      if (metadata.annotations?.['cert-manager.io/inject-ca-from'] !== `${namespace}/${name}`)
        continue;
      for (const hook of webhooks ?? [spec.conversion?.webhook ?? []].flat())
        hook.clientConfig.caBundle = btoa(stringData['ca.crt']);
    }
  }
  return [...objects.filter(each => !each.apiVersion.startsWith('cert-manager.io')), ...secrets];
}

/**
 * Installs another project's own manifest, with its RBAC and webhooks, from the folder of peers.
 * `programs` names the program of each Deployment, by its namespace.
 */
export async function installComponents(cluster, file, { programs, variables = {}, args = [] }) {
  const text = (await readFile(peerFile(file), 'utf8')).replace(
    /\$\{(\w+):=([^}]*)\}/g,
    (_, name, usual) => variables[name] ?? usual,
  );
  const objects = await issueCertificates(documentsOf(text));
  const deployments = objects.filter(each => each.kind === 'Deployment');
  for (const { metadata, spec } of deployments) {
    const [container] = spec.template.spec.containers;
    // On a busy lab, a limit, a probe or a lease would end a controller that is only slow.
    Object.assign(container, {
      ...{ image: PEERS_IMAGE, imagePullPolicy: 'Never', command: [programs[metadata.namespace]] },
      args: [...container.args, '--leader-elect=false', ...args],
      securityContext: { ...container.securityContext, runAsUser: 65532 },
      ...{ resources: undefined, livenessProbe: undefined },
    });
  }
  await applyAll(cluster, objects);
  for (const { metadata } of deployments) {
    const target = [`-n${metadata.namespace}`, `deployment/${metadata.name}`];
    await cluster.kubectl(['rollout', 'status', ...target, '--timeout=300s']);
  }
}
