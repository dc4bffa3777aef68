apiVersion: v1
kind: ConfigMap
metadata:
  name: probe
data:
  text: {{ required "probe needs a text" .Values.text | toJson }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: probe
spec:
  replicas: {{ .Values.replicas | default 0 }}
  selector:
    matchLabels: { app: probe }
  template:
    metadata:
      labels: { app: probe }
    spec:
      containers: [{ name: probe, image: atoll.local/none:1 }]
