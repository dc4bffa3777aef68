apiVersion: atoll.dev/v1alpha1
kind: ExportRequest
metadata: { name: api, project: shop }
spec:
  namespace: shop-web
  service: api
  clusters: [west]
  consumers: [east]
  reason: Checkout runs in east
