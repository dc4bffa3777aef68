import { packagePath } from '@atoll/backstage-plugin-atoll-node';
import { Router } from 'express';
import createRouter from 'express-promise-router';
import { AccessResolver } from '../access/AccessResolver';
import { importCluster } from '../clusters/onboarding/importCluster';
import { OnboardingParts } from '../clusters/onboarding/onboardCluster';
import { ProxyParts, readThroughProxy } from '../clusters/proxy/readThroughProxy';
import { FailedAttempts } from '../clusters/registration/FailedAttempts';
import { CONNECTOR } from '../clusters/registration/joinCommand';
import { registerCluster } from '../clusters/registration/registerCluster';
import { Helm } from '../extensions/Helm';
import { queryOf } from './resourceRoutes';

export interface ClusterRouteParts extends OnboardingParts, ProxyParts {
  access: AccessResolver;
  helm: Helm;
}

export function clusterRoutes(parts: ClusterRouteParts): Router {
  const { access, connectors, helm } = parts;
  const router = createRouter();
  const failures = new FailedAttempts();

  router.post('/clusters/import', async (request, response) => {
    response.json(
      await importCluster(parts, await access.resolve(request), request.body, queryOf(request)),
    );
  });
  router.post('/clusters/register', async (request, response) => {
    response.json(
      await registerCluster(parts, await access.resolve(request), request.body, queryOf(request)),
    );
  });

  // Helm fetches this with no sign-in. Its address ends with the token, so a spent command fails
  // in the terminal where it was pasted, before anything is installed.
  router.get(`/join/:hash([0-9a-f]{64})/${CONNECTOR}.tgz`, async (request, response) => {
    const { remoteAddress } = request.socket;
    if (failures.areTooMany(remoteAddress)) {
      response.statusMessage = 'Too many wrong join commands. Try again in a minute';
      response.status(429).end();
    } else if (await connectors.findJoinToken(String(request.params.hash))) {
      response.type('tgz').send(await helm.package(packagePath('@atoll/charts', CONNECTOR)));
    } else {
      failures.count(remoteAddress);
      // Helm shows only the status line.
      response.statusMessage = 'This join command is used, revoked or expired. Make another';
      response.status(410).end();
    }
  });

  router.use('/clusters/:name/proxy', async (request, response) => {
    const { method, path, query, params } = request;
    const call = { cluster: String(params.name), method, path, query };
    const { status, type, body } = await readThroughProxy(
      parts,
      await access.resolve(request),
      call,
    );
    response.status(status).type(type).send(body);
  });
  return router;
}
