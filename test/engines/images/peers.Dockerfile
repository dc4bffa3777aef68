# Other projects' programs, where their own images have them.
ARG BASE_IMAGE
FROM ${BASE_IMAGE}
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends iptables \
 && rm -rf /var/lib/apt/lists/*
COPY programs /usr/bin/
RUN mkdir /opt/bin \
 && ln -s /usr/bin/flanneld /usr/bin/install-conf /opt/bin \
 && ln -s /usr/bin/flannel /usr/bin/proxy-server /usr/bin/proxy-agent /
# All the others are started by a command.
ENTRYPOINT ["coredns"]
