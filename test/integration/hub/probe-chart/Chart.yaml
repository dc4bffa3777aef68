apiVersion: v2
name: probe
description: A chart that shows what reaches Helm
version: 1.0.0
