apiVersion: scaffolder.backstage.io/v1beta3
kind: Template
metadata:
  name: atoll-new-project
  title: New project
  description: Give a team a project on one or more clusters, with a budget. For platform admins.
  tags: [atoll]
spec:
  type: project
  parameters:
    - title: Project
      required: [name, owner, clusters]
      properties:
        name:
          title: Name
          type: string
          description: Lower-case letters, digits and "-".
          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
          maxLength: 63
          ui:autofocus: true
        description:
          title: Description
          type: string
        owner:
          title: Owner
          type: string
          description: The members of this group become the project's admins.
          ui:field: EntityPicker
          ui:options:
            allowArbitraryValues: false
            catalogFilter: { kind: Group }
        clusters:
          title: Clusters
          type: array
          items: { type: string }
          ui:atLeastOne: true
          ui:field: AtollClusterPicker
        cpu:
          title: CPU budget
          type: string
          description: Requests on each cluster, such as 8. Empty means no limit.
        memory:
          title: Memory budget
          type: string
          description: Requests on each cluster, such as 16Gi. Empty means no limit.
        pods:
          title: Pod budget
          type: integer
          minimum: 0
          description: On each cluster. Empty means no limit.
        namespaceCpu:
          title: CPU of a namespace
          type: string
          description: For one that asks for none. Empty means a quarter of the budget.
        namespaceMemory:
          title: Memory of a namespace
          type: string
          description: For one that asks for none. Empty means a quarter of the budget.
        namespacePods:
          title: Pods of a namespace
          type: integer
          minimum: 0
          description: For one that asks for none. Empty means a quarter of the budget.
        check:
          type: string
          default: project
          ui:field: AtollCheck
          ui:backstage: { review: { show: false } }
  steps:
    - id: project
      name: Create the project
      action: atoll:project:create
      input:
        name: ${{ parameters.name }}
        description: ${{ parameters.description }}
        owner: ${{ parameters.owner }}
        clusters: ${{ parameters.clusters }}
        quota:
          requests.cpu: ${{ parameters.cpu }}
          requests.memory: ${{ parameters.memory }}
          pods: ${{ parameters.pods }}
        namespaceDefault:
          requests.cpu: ${{ parameters.namespaceCpu }}
          requests.memory: ${{ parameters.namespaceMemory }}
          pods: ${{ parameters.namespacePods }}
  output:
    links:
      - title: Open the project
        url: /atoll/projects/${{ parameters.name }}
