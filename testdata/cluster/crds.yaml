# Stand-ins with just enough schema to be served. No controller acts on them.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pingsources.sources.knative.dev}
spec:
  group: sources.knative.dev
  names: {kind: PingSource, plural: pingsources}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: jobdefinitions.my.batch.job}
spec:
  group: my.batch.job
  names: {kind: JobDefinition, plural: jobdefinitions}
  scope: Namespaced
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.my.batch.job}
spec:
  group: my.batch.job
  names: {kind: Pool, plural: pools}
  scope: Cluster
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: cloudfunctionsfunctions.cloudfunctions.cnrm.cloud.google.com}
spec:
  group: cloudfunctions.cnrm.cloud.google.com
  names: {kind: CloudFunctionsFunction, plural: cloudfunctionsfunctions}
  scope: Namespaced
  versions:
  - name: v1beta1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
