import { RootConfigService } from '@backstage/backend-plugin-api';
import { readDurationFromConfig } from '@backstage/config';
import { durationToMilliseconds, HumanDuration } from '@backstage/types';

export function readDurationMs(
  config: RootConfigService,
  key: string,
  usual: HumanDuration,
): number {
  const ms = durationToMilliseconds(
    config.has(key) ? readDurationFromConfig(config, { key }) : usual,
  );
  if (ms >= 1000) return ms;
  throw new Error(`${key} must be at least a second`);
}
