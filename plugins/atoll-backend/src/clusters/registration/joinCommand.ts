import { API_PREFIX, Images, imageValues } from '@atoll/backstage-plugin-atoll-common';
import { PLUGIN_PATH } from '../pluginPath';
import { ClusterConfig } from '../readClusterConfig';
import { hashSecret } from './ConnectorRecords';

/** The name of the connector's chart, release and namespace. */
export const CONNECTOR = 'atoll-connector';

/** The token reaches Helm on standard input, so it is on no command line. */
export function joinCommand(
  { hubUrl, hubCa, agentImage }: ClusterConfig,
  joinToken: string,
  images?: Images,
): string {
  const chart = `${hubUrl}${PLUGIN_PATH}${API_PREFIX}/join/${hashSecret(joinToken)}/${CONNECTOR}.tgz`;
  const trust = hubCa ? [`hub_ca=$(mktemp) && cat > "$hub_ca" <<'CA'`, hubCa.trim(), 'CA'] : [];
  return [
    ...trust,
    `helm upgrade --install ${CONNECTOR} '${chart.replaceAll("'", '%27')}' --namespace ${CONNECTOR} --create-namespace${hubCa ? ' --ca-file "$hub_ca"' : ''} --values - <<'VALUES'`,
    JSON.stringify({ hubUrl, hubCa, ...imageValues(agentImage, images), joinToken }),
    'VALUES',
  ].join('\n');
}
