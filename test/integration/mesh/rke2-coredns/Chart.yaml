apiVersion: v2
name: rke2-coredns
description: A stand-in for RKE2's chart, which prints extraConfig into the Corefile without indenting it
version: 0.1.0
