# From the root of the repository:
#   yarn workspace @atoll/agent build
#   docker build --tag atoll-agent packages/agent
ARG BASE_IMAGE=node:24-bookworm-slim
FROM ${BASE_IMAGE}

RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
      conntrack iproute2 iptables nftables wireguard-go wireguard-tools \
      libcharon-extra-plugins libstrongswan-standard-plugins strongswan-charon strongswan-swanctl \
 && rm -rf /var/lib/apt/lists/*

COPY daemons/strongswan.conf /etc/
COPY daemons/strongswan-userspace.conf daemons/*.sh /app/
COPY dist/atoll-agent.cjs /app/atoll-agent.cjs
# Left to itself, V8 lets the heap grow to several times what is live, and each of its threads keeps memory of its own.
ENTRYPOINT ["node", "--optimize-for-size", "--single-threaded", "--heap-growing-percent=30", "/app/atoll-agent.cjs"]
