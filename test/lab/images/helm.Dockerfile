# A stand-in for an image that holds Helm.
FROM scratch
COPY helm /usr/bin/helm
