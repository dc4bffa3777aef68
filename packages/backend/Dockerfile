# From the root of the repository:
#   npm run portal
#   docker build --tag atoll-portal dist/portal
ARG BASE_IMAGE=node:24-bookworm-slim
# Any image with Helm 4 at /usr/bin/helm.
ARG HELM_IMAGE=alpine/helm:4.2.0

FROM ${HELM_IMAGE} AS helm

FROM ${BASE_IMAGE}
# Helm needs them for chart repositories, and the scaffolder's actions need git.
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends ca-certificates git \
 && rm -rf /var/lib/apt/lists/*
COPY --from=helm /usr/bin/helm /usr/local/bin/helm

# No package in there is compiled for one platform, so the folder can be made on any.
COPY app /app
WORKDIR /app
USER 1000
ENV NODE_ENV=production
# Left to itself on a large machine, V8 lets garbage grow to three times the data in use.
ENTRYPOINT ["node", "--heap-growing-percent=30", "backend.cjs", "--config", "app-config.yaml"]
