apiVersion: atoll.dev/v1alpha1
kind: BudgetRequest
metadata: { name: launch, project: shop }
spec:
  clusters: [{ name: east, quota: { pods: 80 } }]
  reason: The spring launch
