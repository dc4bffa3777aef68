import {
  clusterKind,
  extensionInstallKind,
  extensionRolloutKind,
  refuse,
} from '@atoll/backstage-plugin-atoll-common';
import { listSome, refuseEmptyWave, registerKind } from '@atoll/backstage-plugin-atoll-node';
import { isSame, pausedForMs } from '@atoll/kube';
import { hideSecrets } from '../../values/secretValues';
import { ExtensionParts } from '../ExtensionParts';
import { precheckHelmRelease, refuseChanges, requireEntry } from '../precheckHelmRelease';
import { versionProblem } from '../suitability';
import { findExposure } from '../secretExposure';
import { judgeTarget } from './judgeTarget';
import { reconcileRollout } from './reconcileRollout';
import { installsOf, targetsOf } from './rolloutInstalls';
import { sampleValues } from './valuesFor';

export const rolloutRegistration = (parts: ExtensionParts) =>
  registerKind(extensionRolloutKind, {
    async precheck({ input, previous }, { resources }) {
      refuseChanges(input.spec, previous, ['extension', 'namespace']);
      const entry = requireEntry(parts.catalog, input.spec.extension);
      const targets = targetsOf(input.spec, entry, await resources.list(clusterKind));
      const { chart, spec, secrets } = await precheckHelmRelease(
        parts,
        input.spec,
        previous,
        targets,
        each => sampleValues(each, targets),
      );
      hideSecrets({ values: spec.clusterValues ?? {} }, chart.secretPaths, (_, path) =>
        refuse(
          `spec.clusterValues.${path.join('.')}`,
          'is a secret, and these are stored in clear. Put it into secretValues',
        ),
      );
      const problems = targets.flatMap(
        cluster =>
          versionProblem(chart, cluster) ||
          (judgeTarget({ ...spec, version: chart.version }, { cluster }).problem ?? []),
      );
      return {
        spec,
        secrets,
        warnings: targets.length
          ? problems
          : ['It selects none of the clusters as they are labelled before this change'],
      };
    },
    async admit({ input, previous }, resources) {
      const entry = requireEntry(parts.catalog, input.spec.extension);
      const { strategy } = input.spec;
      if (!isSame(strategy?.waves, previous?.spec.strategy?.waves)) {
        const targets = targetsOf(input.spec, entry, await resources.list(clusterKind));
        if (targets.length) refuseEmptyWave(targets, strategy);
      }
      const exposure = await findExposure(input.spec, resources);
      if (exposure) refuse('spec.namespace', exposure);
    },

    reconcile: (rollout, context) => reconcileRollout(parts.catalog, rollout, context),
    async finalize(rollout, { resources }) {
      const installs = installsOf(rollout, await resources.list(extensionInstallKind));
      const release = rollout.metadata.deletionMode === 'release';
      for (const { metadata } of installs)
        await resources.delete(extensionInstallKind, metadata, {
          release,
          cascade: rollout.metadata.deletionCascades,
        });
      const left = installs.map(
        each => `${each.spec.cluster}${pausedForMs(each) ? ' (paused)' : ''}`,
      );
      return left.length ? `Leaving ${listSome(left)}` : undefined;
    },
  });
