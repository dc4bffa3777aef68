apiVersion: apps/v1
kind: Deployment
metadata:
  name: hello
spec:
  selector:
    matchLabels: { app: hello }
  template:
    metadata:
      labels: { app: hello }
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: web
          image: {{ .Values.image | quote }}
          env:
            # Kubernetes would read $(NAME) in the plain text.
            - { name: TEXT, value: {{ .Values.text | b64enc | quote }} }
          command: [sh, -c, 'echo "$TEXT" | base64 -d > /tmp/index.html && exec busybox httpd -f -p 8080 -h /tmp']
          readinessProbe:
            tcpSocket: { port: 8080 }
            periodSeconds: 1
