apiVersion: backstage.io/v1alpha1
kind: Group
metadata: { name: platform, description: Runs the clusters }
spec: { type: team, children: [] }
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata: { name: team-shop, description: An example team }
spec: { type: team, children: [] }
---
apiVersion: backstage.io/v1alpha1
kind: User
metadata: { name: admin, description: A platform admin }
spec: { memberOf: [platform] }
---
apiVersion: backstage.io/v1alpha1
kind: User
metadata: { name: owner, description: An admin of the projects that team-shop owns }
spec: { memberOf: [team-shop] }
---
apiVersion: backstage.io/v1alpha1
kind: User
metadata: { name: developer, description: In no group }
spec: { memberOf: [] }
---
apiVersion: backstage.io/v1alpha1
kind: User
metadata: { name: outsider, description: In no group and no project }
spec: { memberOf: [] }
---
apiVersion: backstage.io/v1alpha1
kind: System
metadata:
  { name: retail, description: An entity that Atoll did not make. A project can be tied to it }
spec: { owner: team-shop }
---
apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: storefront
  description: Calls the example's exported service
  annotations: { atoll.dev/consumes: hello.demo-web }
spec: { type: website, lifecycle: experimental, owner: team-shop }
