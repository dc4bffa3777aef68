# A stand-in for the images of the control plane and kube-proxy, of one version.
ARG BASE_IMAGE
FROM ${BASE_IMAGE}
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends iptables \
 && rm -rf /var/lib/apt/lists/*
COPY programs /usr/bin/
COPY --chmod=755 kube-proxy /usr/local/bin/
