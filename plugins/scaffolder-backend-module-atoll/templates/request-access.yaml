apiVersion: scaffolder.backstage.io/v1beta3
kind: Template
metadata:
  name: atoll-request-access
  title: Request access to a service
  description: Ask another team to let your project call its exported service.
  tags: [atoll]
spec:
  type: access
  parameters:
    - title: Access
      required: [project, service, clusters, reason]
      properties:
        project:
          title: Project
          type: string
          description: The one that will call. You must be an admin of it.
          ui:field: AtollProjectPicker
        service:
          title: Service
          type: string
          ui:field: AtollServicePicker
        clusters:
          title: Call from
          type: array
          items: { type: string }
          ui:atLeastOne: true
          description: The clusters where your pods run.
          ui:field: AtollClusterPicker
          ui:options: { among: callers }
        reason:
          title: Reason
          type: string
          description: The service's owners read this.
        expiresAt:
          title: Expires
          type: string
          format: date-time
          description: Empty means until it is revoked.
        check:
          type: string
          default: access
          ui:field: AtollCheck
          ui:backstage: { review: { show: false } }
  steps:
    - id: request
      name: Ask for access
      action: atoll:access:request
      input:
        project: ${{ parameters.project }}
        service: ${{ parameters.service }}
        clusters: ${{ parameters.clusters }}
        reason: ${{ parameters.reason }}
        expiresAt: ${{ parameters.expiresAt }}
  output:
    text:
      - title: Request
        content: ${{ steps.request.output.message }}.
    links:
      - title: Follow the request
        url: /atoll/requests/access/${{ parameters.project }}/${{ steps.request.output.name }}
