import { SecretStore } from '../credentials/SecretStore';
import { ChartCatalog } from './catalog/ChartCatalog';
import { Helm } from './Helm';

export interface ExtensionParts {
  helm: Helm;
  secrets: SecretStore;
  catalog: ChartCatalog;
}
