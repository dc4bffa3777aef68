apiVersion: scaffolder.backstage.io/v1beta3
kind: Template
metadata:
  name: atoll-export-service
  title: Export a service
  description: Ask to make a Service callable from other clusters, under clusterset.local.
  tags: [atoll]
spec:
  type: export
  parameters:
    - title: Service
      required: [project, namespace, service, clusters, reason]
      properties:
        project:
          title: Project
          type: string
          description: One that you are an admin of.
          ui:field: AtollProjectPicker
        namespace:
          title: Namespace
          type: string
          ui:field: AtollNamespacePicker
        service:
          title: Service
          type: string
          description: The name of the Kubernetes Service. Deploy it before you ask.
        clusters:
          title: Export from
          type: array
          items: { type: string }
          ui:atLeastOne: true
          description: The clusters that run it.
          ui:field: AtollClusterPicker
          ui:options: { among: exporters }
        consumers:
          title: Export to
          type: array
          items: { type: string }
          description: The clusters that will call it. Empty means the whole cluster set.
          ui:field: AtollClusterPicker
          ui:options: { among: consumers }
        projects:
          title: Who may call it
          type: array
          items: { type: string }
          description: Other teams can ask for access later. Empty means every team on those clusters.
          ui:field: AtollProjectPicker
          ui:options: { among: callers }
        reason:
          title: Reason
          type: string
          description: The approver reads this.
        expiresAt:
          title: Expires
          type: string
          format: date-time
          description: Empty means until it is revoked.
        name:
          title: Request name
          type: string
          description: Only if your project has a request named like the service already.
        check:
          type: string
          default: export
          ui:field: AtollCheck
          ui:backstage: { review: { show: false } }
  steps:
    - id: request
      name: Ask for the export
      action: atoll:export:request
      input:
        project: ${{ parameters.project }}
        name: ${{ parameters.name }}
        namespace: ${{ parameters.namespace }}
        service: ${{ parameters.service }}
        clusters: ${{ parameters.clusters }}
        consumers: ${{ parameters.consumers }}
        projects: ${{ parameters.projects }}
        reason: ${{ parameters.reason }}
        expiresAt: ${{ parameters.expiresAt }}
  output:
    text:
      - title: Request
        content: |
          ${{ steps.request.output.message }}.

          Once approved, it is `${{ steps.request.output.dnsName }}`.
    links:
      - title: Follow the request
        url: /atoll/requests
