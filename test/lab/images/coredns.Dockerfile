ARG BASE_IMAGE
FROM ${BASE_IMAGE}
COPY coredns /coredns
ENTRYPOINT ["/coredns"]
