apiVersion: atoll.dev/v1alpha1
kind: AccessRequest
metadata: { name: shop-api, project: billing }
spec:
  service: api.shop-web
  clusters: [east]
  reason: Invoices need the orders
