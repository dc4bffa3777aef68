# A stand-in for node:24-bookworm-slim: the same Debian release and Node version, without npm.
ARG BASE_IMAGE
FROM ${BASE_IMAGE}
# Under /usr/local, Node's libraries would shadow Debian's.
COPY node /opt/node
RUN ln -s /opt/node/bin/node /usr/local/bin/node && useradd --uid 1000 --create-home node
# This Node looks for the file where it was installed, which may be in a home that only root can read.
ENV OPENSSL_CONF=/dev/null
CMD ["node"]
