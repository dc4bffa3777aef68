# A stand-in for the official postgres image: Debian's server, started by the same variables.
ARG BASE_IMAGE
FROM ${BASE_IMAGE}
RUN groupadd --gid 999 postgres && useradd --uid 999 --gid 999 postgres \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends postgresql-15 \
 && rm -rf /var/lib/apt/lists/*
ENV PATH=/usr/lib/postgresql/15/bin:/usr/bin:/bin
CMD [ -f "$PGDATA/PG_VERSION" ] || { \
      printenv POSTGRES_PASSWORD > /tmp/password \
      && initdb --username="$POSTGRES_USER" --pwfile=/tmp/password --encoding=UTF8 --locale=C.UTF-8 \
      && echo 'host all all all scram-sha-256' > "$PGDATA/pg_hba.conf"; } \
    && exec postgres -c 'listen_addresses=*'
