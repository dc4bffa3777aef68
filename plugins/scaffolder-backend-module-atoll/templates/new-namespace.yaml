apiVersion: scaffolder.backstage.io/v1beta3
kind: Template
metadata:
  name: atoll-new-namespace
  title: New namespace
  description: Make a namespace in your project, with its quota and your team's access.
  tags: [atoll]
spec:
  type: namespace
  parameters:
    - title: Namespace
      required: [project, name]
      properties:
        project:
          title: Project
          type: string
          description: One that you are an admin of.
          ui:field: AtollProjectPicker
        name:
          title: Name
          type: string
          description: Lower-case letters, digits and "-".
          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
          maxLength: 63
        clusters:
          title: Clusters
          type: array
          items: { type: string }
          description: Empty means all of the project's clusters.
          ui:field: AtollClusterPicker
          ui:options: { among: project }
        cpu:
          title: CPU
          type: string
          description: Requests on each cluster, such as 2 or 500m. Empty means the project's default.
        memory:
          title: Memory
          type: string
          description: Requests on each cluster, such as 2Gi. Empty means the project's default.
        pods:
          title: Pods
          type: integer
          minimum: 0
          description: On each cluster. Empty means the project's default.
        labels:
          title: Labels
          type: object
          description: One on each line, such as cost-centre=4711.
          ui:field: AtollPairs
          ui:backstage: { review: { explode: false } }
        annotations:
          title: Annotations
          type: object
          description: One on each line, such as example.com/on-call=team-shop.
          ui:field: AtollPairs
          ui:backstage: { review: { explode: false } }
        check:
          type: string
          default: namespace
          ui:field: AtollCheck
          ui:backstage: { review: { show: false } }
  steps:
    - id: namespace
      name: Create the namespace
      action: atoll:namespace:create
      input:
        project: ${{ parameters.project }}
        name: ${{ parameters.name }}
        clusters: ${{ parameters.clusters }}
        labels: ${{ parameters.labels }}
        annotations: ${{ parameters.annotations }}
        quota:
          requests.cpu: ${{ parameters.cpu }}
          requests.memory: ${{ parameters.memory }}
          pods: ${{ parameters.pods }}
  output:
    text:
      - title: Namespace
        content: ${{ steps.namespace.output.message }}
    links:
      - title: Open the project
        url: /atoll/projects/${{ parameters.project }}
