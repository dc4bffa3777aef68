apiVersion: v2
name: hello
description: A web server that answers with a text, to try extensions with
version: 1.0.0
