# From the root of the repository:
#   yarn workspace @atoll/agent build
#   docker build --tag atoll-agent packages/agent
# It must be Debian 12, for the reason in daemons/newer-sets.c.
ARG BASE_IMAGE=node:24-bookworm-slim
FROM ${BASE_IMAGE} AS compiler
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends gcc libc6-dev libnftnl-dev
COPY daemons/newer-sets.c /
RUN gcc -O2 -Wall -Werror -shared -fPIC -o /newer-sets.so /newer-sets.c

FROM ${BASE_IMAGE}

RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
      conntrack iproute2 iptables nftables wireguard-go wireguard-tools \
      libcharon-extra-plugins libstrongswan-standard-plugins strongswan-charon strongswan-swanctl \
 && rm -rf /var/lib/apt/lists/*

COPY --from=compiler /newer-sets.so /app/
ENV LD_PRELOAD=/app/newer-sets.so
COPY daemons/strongswan.conf /etc/
COPY daemons/strongswan-userspace.conf daemons/*.sh /app/
COPY dist/atoll-agent.cjs /app/atoll-agent.cjs
# Left to itself, V8 lets the heap grow to several times what is live, and each of its threads keeps memory of its own.
ENTRYPOINT ["node", "--optimize-for-size", "--single-threaded", "--heap-growing-percent=30", "/app/atoll-agent.cjs"]
