# From the root of the repository:
#   yarn workspace @atoll/agent build
#   docker build --tag atoll-agent packages/agent
ARG BASE_IMAGE=node:24-bookworm-slim
FROM ${BASE_IMAGE}

RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
      conntrack iproute2 nftables wireguard-go wireguard-tools \
 && rm -rf /var/lib/apt/lists/*

COPY dist/atoll-agent.cjs /app/atoll-agent.cjs
ENTRYPOINT ["node", "/app/atoll-agent.cjs"]
