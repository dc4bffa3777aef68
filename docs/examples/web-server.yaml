apiVersion: apps/v1
kind: Deployment
metadata: { name: api, namespace: shop-web }
spec:
  selector: { matchLabels: { app: api } }
  template:
    metadata: { labels: { app: api } }
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: web
          image: atoll.local/toolbox:lab
          command:
            [sh, -c, 'echo The shop > /tmp/index.html && exec busybox httpd -f -p 8080 -h /tmp']
          readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1 }
---
apiVersion: v1
kind: Service
metadata: { name: api, namespace: shop-web }
spec:
  selector: { app: api }
  ports: [{ name: http, port: 80, targetPort: 8080 }]
