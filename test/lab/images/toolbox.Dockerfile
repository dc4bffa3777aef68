ARG BASE_IMAGE
FROM ${BASE_IMAGE}
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
      bind9-dnsutils busybox curl iperf3 iproute2 iputils-ping netcat-openbsd socat \
 && rm -rf /var/lib/apt/lists/*
# Process 1 has no default action for SIGTERM, so a bare `sleep` would delay every deletion.
CMD ["sh", "-c", "trap exit TERM; sleep infinity & wait"]
