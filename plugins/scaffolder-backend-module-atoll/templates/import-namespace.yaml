apiVersion: scaffolder.backstage.io/v1beta3
kind: Template
metadata:
  name: atoll-import-namespace
  title: Import a namespace
  description: Take a namespace that exists into your project. Its workloads go on running.
  tags: [atoll]
spec:
  type: namespace
  parameters:
    - title: Namespace
      required: [project, name, mode]
      properties:
        project:
          title: Project
          type: string
          description: One that you are an admin of.
          ui:field: AtollProjectPicker
        name:
          title: Namespace
          type: string
          description: It is imported on each of the project's clusters that has it.
          ui:field: AtollCandidatePicker
        mode:
          title: Mode
          type: string
          default: observe
          ui:widget: radio
          oneOf:
            - { const: observe, title: 'Observe: change nothing, and report what would break' }
            - {
                const: enforce,
                title: "Enforce: apply the quota, the policy and the team's roles now",
              }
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
        check:
          type: string
          default: import
          ui:field: AtollCheck
          ui:backstage: { review: { show: false } }
  steps:
    - id: namespace
      name: Import the namespace
      action: atoll:namespace:import
      input:
        project: ${{ parameters.project }}
        name: ${{ parameters.name }}
        mode: ${{ parameters.mode }}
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
