# The kinds of the catalogue, `unmapped: auto` and the `address` filter.

# Workloads
- name: a Service is found by its selector
  spec: &auto {unmapped: auto, defaultNamespace: demo}
  sink: &to-deployment {ref: {apiVersion: apps/v1, kind: Deployment, name: app}}
  objects: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a, tier: b}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: cache, labels: {app: a}}, spec: {selector: {app: c}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {tier: b, app: a}, ports: [{port: 7000}]}}
  uri: http://door.demo.svc.cluster.local:7000
- name: a Pod
  spec: *auto
  sink: &to-pod {ref: {apiVersion: v1, kind: Pod, name: app}}
  objects: |
    {apiVersion: v1, kind: Pod, metadata: {name: app, labels: {app: a}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {app: a}}}
  uri: http://door.demo.svc.cluster.local
- name: aliases and empty or wider selectors select nothing
  spec: *auto
  sink: &to-replicaset {ref: {apiVersion: apps/v1, kind: ReplicaSet, name: app}}
  objects: |
    {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: alias}, spec: {type: ExternalName, selector: {app: a}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: manual}, spec: {selector: {}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: narrow}, spec: {selector: {app: a, x: y}}}
  findings: {sibling-not-found: "app=a"}
- name: an absent workload
  spec: *auto
  sink: *to-deployment
  findings: {target-not-found: local-config copy}
- name: a cluster IP outranks a name
  spec: *auto
  sink: &to-statefulset {ref: {apiVersion: apps/v1, kind: StatefulSet, name: app}}
  objects: |
    {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: app}, spec: {clusterIP: None, selector: {app: a}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {app: a}}}
  uri: http://door.demo.svc.cluster.local
- name: a name settles a tie
  spec: *auto
  sink: *to-statefulset
  objects: |
    {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {app: a}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: app}, spec: {selector: {app: a}}}
  uri: http://app.demo.svc.cluster.local
- name: two Services
  spec: *auto
  sink: *to-statefulset
  objects: |
    {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: east}, spec: {selector: {app: a}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: west}, spec: {selector: {app: a}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: app}, spec: {clusterIP: None, selector: {app: a}}}
  findings: {ambiguous-object: "Service demo/east, Service demo/west"}
- name: a named port of a sidecar
  spec: *auto
  sink: &to-daemonset {ref: {apiVersion: apps/v1, kind: DaemonSet, name: app}}
  objects: |
    {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}, spec: {initContainers: [{restartPolicy: Always, ports: [{name: in, containerPort: 7000}]}]}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {clusterIP: None, ports: [{port: 80, targetPort: in}], selector: {app: a}}}
  uri: http://door.demo.svc.cluster.local:7000
- name: a shared Service
  spec: *auto
  sink: *to-deployment
  objects: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: rival}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {app: a}}}
  findings: {shared-service: "StatefulSet demo/rival"}
- name: an owned Pod is no other workload
  spec: *auto
  sink: *to-deployment
  objects: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: v1, kind: Pod, metadata: {name: app, labels: {app: a}, ownerReferences: [{kind: ReplicaSet}]}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {app: a}}}
  uri: http://door.demo.svc.cluster.local
- name: a selector with a placeholder may be the one
  spec: *auto
  sink: *to-deployment
  objects: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: stats}, spec: {selector: {app: a}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {app: "${APP}"}}}
  findings: {no-address: "`${APP}` is a placeholder"}
- name: a label with a placeholder may pick another Service
  spec: *auto
  sink: *to-deployment
  objects: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a, tier: "${TIER}"}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: stats}, spec: {selector: {app: a}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {tier: b}}}
  findings: {no-address: "`${TIER}` is a placeholder"}
- name: placeholders that cannot matter
  spec: *auto
  sink: *to-deployment
  objects: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {metadata: {labels: {app: "${APP}", version: "${V}"}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {app: "${APP}"}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: other}, spec: {selector: {team: "${TEAM}"}}}
  uri: http://door.demo.svc.cluster.local
- name: a selector that is filled at apply time
  spec: {unmapped: auto, defaultNamespace: demo, kinds: [{group: "", kind: Service, deferredFields: [$.spec.selector.app]}]}
  sink: *to-deployment
  objects: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: stats}, spec: {selector: {app: a}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {app: later}}}
  findings: {unknown-value: "spec.selector.app"}
- name: a label that is filled at apply time
  spec: {unmapped: auto, defaultNamespace: demo, kinds: [{group: apps, kind: Deployment, deferredFields: [$.spec.template.metadata.labels.app]}]}
  sink: *to-deployment
  objects: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {app: a}}}
  findings: {unknown-value: "labels.app"}
- name: a Service whose name awaits a hash
  spec: *auto
  sink: *to-deployment
  objects: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door, annotations: {internal.config.kubernetes.io/needsHashSuffix: enabled}}, spec: {selector: {app: a}}}
  findings: {unknown-name: "Service demo/door"}
- name: the stable Service of a Rollout
  spec: *auto
  sink: &to-rollout {ref: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: app}}
  objects: |
    {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}, strategy: {canary: {stableService: old, canaryService: app}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: app}, spec: {selector: {app: a}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: old}, spec: {selector: {app: a}}}
  uri: http://old.demo.svc.cluster.local
- name: the active Service of a Rollout is absent
  spec: *auto
  sink: *to-rollout
  objects: |
    {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}, strategy: {blueGreen: {activeService: blue}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: app}, spec: {selector: {app: a}}}
  findings: {sibling-not-found: "Service demo/blue"}
- name: a Rollout with a workloadRef and a canary
  spec: *auto
  sink: *to-rollout
  objects: |
    {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: app}, spec: {workloadRef: {apiVersion: apps/v1, kind: Deployment, name: pods}, strategy: {canary: {canaryService: app}}}}
    ---
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: pods}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: app}, spec: {selector: {app: a}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {app: a}}}
  uri: http://door.demo.svc.cluster.local

# Ingress
- name: a wildcard certificate covers one label
  spec: *auto
  sink: &to-ingress {ref: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: app}}
  objects: |
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: app}, spec: {tls: [{hosts: ["*.shop.test"]}], rules: [{host: "*.shop.test"}, {host: in.shop.test, http: {paths: [{path: /in}]}}]}}
  uri: https://in.shop.test/in
- name: a wildcard certificate does not cover two
  spec: *auto
  sink: *to-ingress
  objects: |
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: app}, spec: {tls: [{hosts: ["*.shop.test"]}], rules: [{host: a.in.shop.test, http: {paths: [{path: /}]}}]}}
  uri: http://a.in.shop.test
- name: an Ingress with two hosts
  spec: *auto
  sink: *to-ingress
  objects: |
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: app}, spec: {rules: [{host: a.test}, {host: b.test}]}}
  findings: {ambiguous-address: "a.test, b.test"}
- name: an Ingress with two paths
  spec: *auto
  sink: *to-ingress
  objects: |
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: app}, spec: {rules: [{host: a.test, http: {paths: [{path: /x}]}}, {host: a.test, http: {paths: [{path: /y}]}}]}}
  findings: {ambiguous-address: "/x, /y"}
- name: a rooted uri settles the path
  spec: *auto
  sink: {ref: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: app}, uri: "/y/1?q"}
  objects: |
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: app}, spec: {rules: [{host: a.test, http: {paths: [{path: /x}]}}, {host: a.test, http: {paths: [{path: /y}]}}]}}
  uri: http://a.test/y/1?q
- name: a rooted uri that no path serves
  spec: *auto
  sink: {ref: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: app}, uri: "/z"}
  objects: |
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: app}, spec: {rules: [{host: a.test, http: {paths: [{path: /x}]}}, {host: a.test, http: {paths: [{path: /y}]}}]}}
  findings: {join-drops-address: "does not serve `/z`; it serves `/x`, `/y`"}
- name: an exact path serves nothing below it
  spec: *auto
  sink: {ref: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: app}, uri: "/x/1"}
  objects: |
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: app}, spec: {rules: [{host: a.test, http: {paths: [{path: /x, pathType: Exact}, {path: /, pathType: Exact}]}}]}}
  findings: {join-drops-address: "it serves exactly `/x`, exactly `/`"}
- name: a match with a query serves only its own path
  spec: *auto
  sink: {ref: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: app}, uri: "/y?k=v"}
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: g}, spec: {listeners: [{name: l, protocol: HTTP, port: 80}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {parentRefs: [{name: g}], hostnames: [a.test], rules: [{backendRefs: [{name: web}], matches: [{path: {value: /x}, queryParams: [{name: k, value: v}]}]}]}}
  findings: {join-drops-address: "it serves `/x` with a query"}
- name: a match on a header counts only if events have it
  spec: *auto
  sink: {ref: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: app}}
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: g}, spec: {listeners: [{name: l, protocol: HTTP, port: 80}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {parentRefs: [{name: g}], hostnames: [a.test], rules: [{backendRefs: [{name: web}], matches: [
      {path: {value: /trial}, headers: [{name: X-Trial, value: "1"}]}, {path: {value: /orders}, headers: [{name: Ce-Type, value: order}]}]}]}}
  uri: http://a.test/orders
- name: a regular expression is no path
  spec: *auto
  sink: *to-ingress
  objects: |
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: app}, spec: {rules: [{host: a.test, http: {paths: [{path: "/x/(.*)", pathType: ImplementationSpecific}]}}]}}
  findings: {no-address: "/x/(.*)"}
- name: a rooted uri stands for a regular expression
  spec: *auto
  sink: {ref: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: app}, uri: "/x/1"}
  objects: |
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: app}, spec: {rules: [{host: a.test, http: {paths: [{path: "/x/(.*)", pathType: ImplementationSpecific}]}}]}}
  uri: http://a.test/x/1
- name: a host with a placeholder
  spec: *auto
  sink: *to-ingress
  objects: |
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: app}, spec: {rules: [{host: "in.${DOMAIN}"}]}}
  findings: {no-address: "placeholder"}
- name: an observed load balancer
  spec: *auto
  sink: *to-ingress
  objects: |
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: app}, spec: {rules: [{http: {paths: [{path: /x}]}}]}}
  observed: |
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: app, namespace: demo}, status: {loadBalancer: {ingress: [{hostname: lb.test}]}}}
  uri: http://lb.test/x
- name: a load balancer is waited for
  spec: {unmapped: auto, defaultNamespace: demo, onDeferred: keep}
  sink: *to-ingress
  objects: |
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: app}, spec: {rules: [{http: {paths: [{path: /x}]}}]}}
  findings: {deferred-kept: "load balancer"}

# HTTPRoute
- name: https outranks http
  spec: *auto
  sink: &to-httproute {ref: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: app}}
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {rules: [{backendRefs: [{name: web}]}], parentRefs: [{name: gate}], hostnames: [a.test]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{name: plain, protocol: HTTP, port: 80}, {name: safe, protocol: HTTPS, port: 7443}]}}
  uri: https://a.test:7443
- name: a section narrows the listeners
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {rules: [{backendRefs: [{name: web}]}], parentRefs: [{name: gate, sectionName: plain}], hostnames: [a.test]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{name: plain, protocol: HTTP, port: 80}, {name: safe, protocol: HTTPS, port: 7443}]}}
  uri: http://a.test
- name: a port narrows the listeners
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {rules: [{backendRefs: [{name: web}]}], parentRefs: [{name: gate, port: 80}], hostnames: [a.test]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{name: plain, protocol: HTTP, port: 80}, {name: safe, protocol: HTTPS, port: 7443}]}}
  uri: http://a.test
- name: two listeners on odd ports
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {rules: [{backendRefs: [{name: web}]}], parentRefs: [{name: gate}], hostnames: [a.test]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{protocol: HTTP, port: 81}, {protocol: HTTP, port: 82}]}}
  findings: {ambiguous-port: "81, 82"}
- name: a wildcard listener covers several labels
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {rules: [{backendRefs: [{name: web}]}], parentRefs: [{name: gate}], hostnames: [a.b.shop.test, shop.test]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{protocol: HTTP, port: 80, hostname: "*.shop.test"}]}}
  uri: http://a.b.shop.test
- name: the listener gives the host
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {rules: [{backendRefs: [{name: web}]}], parentRefs: [{name: gate}], hostnames: ["*.shop.test"]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{protocol: HTTP, port: 80, hostname: in.shop.test}]}}
  uri: http://in.shop.test
- name: only a wildcard listener
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {rules: [{backendRefs: [{name: web}]}], parentRefs: [{name: gate}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{protocol: HTTP, port: 80, hostname: "*.shop.test"}]}}
  findings: {no-address: "*.shop.test"}
- name: a route with two hosts
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {rules: [{backendRefs: [{name: web}]}], parentRefs: [{name: gate}], hostnames: [a.test, b.test]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{name: plain, protocol: HTTP, port: 80}]}}
  findings: {ambiguous-address: "a.test, b.test"}
- name: a listener admits its own namespace
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {rules: [{backendRefs: [{name: web}]}], parentRefs: [{name: gate, namespace: edge}], hostnames: [a.test]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate, namespace: edge}, spec: {listeners: [{name: plain, protocol: HTTP, port: 80}]}}
  findings: {no-address: "listener admits"}
- name: a listener selects the namespace
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {rules: [{backendRefs: [{name: web}]}], parentRefs: [{name: gate, namespace: edge}], hostnames: [a.test]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate, namespace: edge}, spec: {listeners: [{protocol: HTTP, port: 80, allowedRoutes: {namespaces: {from: Selector, selector: {matchLabels: {open: "1"}}}}}]}}
    ---
    {apiVersion: v1, kind: Namespace, metadata: {name: demo, labels: {open: "1"}}}
  uri: http://a.test
- name: a listener selects other namespaces
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {rules: [{backendRefs: [{name: web}]}], parentRefs: [{name: gate, namespace: edge}], hostnames: [a.test]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate, namespace: edge}, spec: {listeners: [{protocol: HTTP, port: 80, allowedRoutes: {namespaces: {from: Selector, selector: {matchLabels: {open: "1"}}}}}]}}
    ---
    {apiVersion: v1, kind: Namespace, metadata: {name: demo, labels: {open: "0"}}}
  findings: {no-address: "listener admits"}
- name: the labels of the namespace are unknown
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {rules: [{backendRefs: [{name: web}]}], parentRefs: [{name: gate, namespace: edge}], hostnames: [a.test]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate, namespace: edge}, spec: {listeners: [{protocol: HTTP, port: 80, allowedRoutes: {namespaces: {from: Selector, selector: {matchLabels: {open: "1"}}}}}]}}
  findings: {no-address: "Namespace demo is not in the input"}
- name: a listener selects the namespace by name
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {rules: [{backendRefs: [{name: web}]}], parentRefs: [{name: gate, namespace: edge}], hostnames: [a.test]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate, namespace: edge}, spec: {listeners: [{protocol: HTTP, port: 80, allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [demo]}]}}}}]}}
  uri: http://a.test
- name: only a POST that is passed on counts
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {parentRefs: [{name: gate}], hostnames: [a.test], rules: [{backendRefs: [{name: web}], matches: [{method: GET, path: {value: /ui}}, {method: POST, path: {value: /in}}]}, {filters: [{type: RequestRedirect}]}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{name: plain, protocol: HTTP, port: 80}]}}
  uri: http://a.test/in
- name: a route for GET
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {parentRefs: [{name: gate}], hostnames: [a.test], rules: [{backendRefs: [{name: web}], matches: [{method: GET}]}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{name: plain, protocol: HTTP, port: 80}]}}
  findings: {no-address: "POST"}
- name: a route by regular expression
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {parentRefs: [{name: gate}], hostnames: [a.test], rules: [{backendRefs: [{name: web}], matches: [{path: {type: RegularExpression, value: /v.}}]}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{name: plain, protocol: HTTP, port: 80}]}}
  findings: {no-address: "regular expression"}
- name: the address of the Gateway is deferred
  spec: *auto
  sink: {ref: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: app}, uri: "/in"}
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {rules: [{backendRefs: [{name: web}]}], parentRefs: [{name: gate}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{name: safe, protocol: HTTPS, port: 7443}]}}
  uri: https://${sink0}:7443/in
  reads: ["gate $.status.addresses[0].value"]
- name: an observed IPv6 address gets brackets
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {rules: [{backendRefs: [{name: web}]}], parentRefs: [{name: gate}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{name: plain, protocol: HTTP, port: 80}]}}
  observed: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate, namespace: demo}, status: {addresses: [{value: "2001:db8::1"}]}}
  uri: "http://[2001:db8::1]"
- name: an IPv6 address is not deferred
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {rules: [{backendRefs: [{name: web}]}], parentRefs: [{name: gate}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{name: plain, protocol: HTTP, port: 80}], addresses: [{value: "2001:db8::1"}]}}
  findings: {no-address: "brackets"}
- name: a Service as the parent
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {parentRefs: [{group: "", kind: Service, name: door, port: 7001}], rules: [{matches: [{path: {value: /in}}]}]}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {ports: [{port: 80}, {port: 7001}]}}
  uri: http://door.demo.svc.cluster.local:7001/in
- name: an absent Gateway
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {rules: [{backendRefs: [{name: web}]}], parentRefs: [{name: gate}], hostnames: [a.test]}}
  findings: {sibling-not-found: "Gateway demo/gate"}

# OpenShift
- name: a Route with TLS
  spec: *auto
  sink: &to-route {ref: {apiVersion: route.openshift.io/v1, kind: Route, name: app}}
  objects: |
    {apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: app}, spec: {host: a.test, path: /in, tls: {termination: passthrough}}}
  uri: https://a.test/in
- name: a Route with a subdomain
  spec: *auto
  sink: *to-route
  objects: |
    {apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: app}, spec: {subdomain: in, path: /x}}
  uri: http://${sink0}/x
  reads: ["app $.status.ingress[0].host"]
- name: a Route with no host
  spec: *auto
  sink: *to-route
  objects: |
    {apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: app}, spec: {tls: {}}}
  uri: https://${sink0}
  reads: ["app $.spec.host"]
- name: the observed host of a Route
  spec: *auto
  sink: *to-route
  objects: |
    {apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: app}, spec: {}}
  observed: |
    {apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: app, namespace: demo}, spec: {host: app-demo.apps.test}}
  uri: http://app-demo.apps.test

# Operators
- name: an EventListener is left to Knative
  spec: *auto
  sink: &to-eventlistener {ref: {apiVersion: triggers.tekton.dev/v1beta1, kind: EventListener, name: app}}
  objects: |
    {apiVersion: triggers.tekton.dev/v1beta1, kind: EventListener, metadata: {name: app}, spec: {resources: {}}}
- name: an EventListener
  spec: &address {unmapped: address, defaultNamespace: demo}
  sink: *to-eventlistener
  objects: |
    {apiVersion: triggers.tekton.dev/v1beta1, kind: EventListener, metadata: {name: app}, spec: {resources: {}}}
  uri: http://el-app.demo.svc.cluster.local:8080
- name: an EventListener with TLS on its own port
  spec: *address
  sink: *to-eventlistener
  objects: |
    {apiVersion: triggers.tekton.dev/v1beta1, kind: EventListener, metadata: {name: app}, spec: {resources: {kubernetesResource: {servicePort: 443, spec: {template: {spec: {containers: [{env: [{name: TLS_CERT}, {name: TLS_KEY}]}]}}}}}}}
  uri: https://el-app.demo.svc.cluster.local
- name: the status of an EventListener hides its TLS
  spec: *address
  sink: *to-eventlistener
  objects: |
    {apiVersion: triggers.tekton.dev/v1beta1, kind: EventListener, metadata: {name: app}, spec: {resources: {kubernetesResource: {spec: {template: {spec: {containers: [{env: [{name: TLS_CERT}, {name: TLS_KEY}]}]}}}}}}}
  observed: |
    {apiVersion: triggers.tekton.dev/v1beta1, kind: EventListener, metadata: {name: app, namespace: demo}, status: {address: {url: "http://el-app.demo.svc.cluster.local:7000"}}}
  uri: https://el-app.demo.svc.cluster.local:7000
- name: an EventListener with a custom resource
  spec: *address
  sink: *to-eventlistener
  objects: |
    {apiVersion: triggers.tekton.dev/v1beta1, kind: EventListener, metadata: {name: app}, spec: {resources: {customResource: {kind: Service}}}}
  uri: ${sink0}
  reads: ["app $.status.address.url"]
- name: an InferenceService is left to Knative
  spec: *auto
  sink: &to-inferenceservice {ref: {apiVersion: serving.kserve.io/v1beta1, kind: InferenceService, name: app}}
  objects: |
    {apiVersion: serving.kserve.io/v1beta1, kind: InferenceService, metadata: {name: app}}
- name: a path follows an InferenceService
  spec: *address
  sink: {ref: {apiVersion: serving.kserve.io/v1beta1, kind: InferenceService, name: app}, uri: "/v2/infer"}
  objects: |
    {apiVersion: serving.kserve.io/v1beta1, kind: InferenceService, metadata: {name: app}}
  uri: ${sink0}/v2/infer
  reads: ["app $.status.address.url"]
- name: the only webhook for a POST
  spec: *auto
  sink: &to-eventsource {ref: {apiVersion: argoproj.io/v1alpha1, kind: EventSource, name: app}}
  objects: |
    {apiVersion: argoproj.io/v1alpha1, kind: EventSource, metadata: {name: app}, spec: {service: {ports: [{port: 80, targetPort: 7000}, {port: 7001}]}, webhook: {a: {port: "7000", endpoint: /a, method: POST}, b: {port: "7001", endpoint: /b, method: GET}}}}
  uri: http://app-eventsource-svc.demo.svc.cluster.local/a
- name: two webhooks
  spec: *auto
  sink: *to-eventsource
  objects: |
    {apiVersion: argoproj.io/v1alpha1, kind: EventSource, metadata: {name: app}, spec: {service: {ports: [{port: 80, targetPort: 7000}, {port: 7001}]}, webhook: {a: {port: "7000", endpoint: /a, method: POST}, b: {port: "7001", endpoint: /b, method: POST, serverCertSecret: {name: c}, serverKeySecret: {name: k}}}}}
  findings: {ambiguous-address: "/a (spec.webhook.a), /b (spec.webhook.b)"}
- name: a uri names the webhook
  spec: *auto
  sink: {ref: {apiVersion: argoproj.io/v1alpha1, kind: EventSource, name: app}, uri: "/b"}
  objects: |
    {apiVersion: argoproj.io/v1alpha1, kind: EventSource, metadata: {name: app}, spec: {service: {ports: [{port: 80, targetPort: 7000}, {port: 7001}]}, webhook: {a: {port: "7000", endpoint: /a, method: POST}, b: {port: "7001", endpoint: /b, method: POST, serverCertSecret: {name: c}, serverKeySecret: {name: k}}}}}
  uri: https://app-eventsource-svc.demo.svc.cluster.local:7001/b
- name: a webhook for PUT
  spec: *auto
  sink: *to-eventsource
  objects: |
    {apiVersion: argoproj.io/v1alpha1, kind: EventSource, metadata: {name: app}, spec: {service: {ports: [{port: 80, targetPort: 7000}, {port: 7001}]}, webhook: {a: {port: "7000", endpoint: /a, method: PUT}}}}
  findings: {no-address: "method: POST"}
- name: a webhook that no port leads to
  spec: *auto
  sink: *to-eventsource
  objects: |
    {apiVersion: argoproj.io/v1alpha1, kind: EventSource, metadata: {name: app}, spec: {service: {ports: [{port: 80, targetPort: 7000}, {port: 7001}]}, webhook: {a: {port: "80", endpoint: /a, method: POST}}}}
  findings: {no-address: "`80`"}
- name: a webhook with a token
  spec: *auto
  sink: *to-eventsource
  objects: |
    {apiVersion: argoproj.io/v1alpha1, kind: EventSource, metadata: {name: app}, spec: {service: {ports: [{port: 80, targetPort: 7000}, {port: 7001}]}, webhook: {a: {port: "7000", endpoint: /a, method: POST, authSecret: {name: t}}}}}
  findings: {needs-credentials: "authSecret"}
- name: a webhook behind a Service of the author
  spec: *auto
  sink: *to-eventsource
  objects: |
    {apiVersion: argoproj.io/v1alpha1, kind: EventSource, metadata: {name: app}, spec: {webhook: {a: {port: "7000", endpoint: /a, method: POST}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {eventsource-name: app}, ports: [{port: 80}, {port: 81, targetPort: 7000}]}}
  uri: http://door.demo.svc.cluster.local:81/a
- name: a webhook with no Service
  spec: *auto
  sink: *to-eventsource
  objects: |
    {apiVersion: argoproj.io/v1alpha1, kind: EventSource, metadata: {name: app}, spec: {webhook: {a: {port: "7000", endpoint: /a, method: POST}}}}
  findings: {sibling-not-found: "spec.service.ports"}

# Cloud functions
- name: a RunService
  spec: *auto
  sink: &to-runservice {ref: {apiVersion: run.cnrm.cloud.google.com/v1beta1, kind: RunService, name: app}}
  objects: |
    {apiVersion: run.cnrm.cloud.google.com/v1beta1, kind: RunService, metadata: {name: app}}
  uri: ${sink0}
  reads: ["app $.status.uri"]
- name: a CloudFunctionsFunction
  spec: *auto
  sink: &to-cloudfunctionsfunction {ref: {apiVersion: cloudfunctions.cnrm.cloud.google.com/v1beta1, kind: CloudFunctionsFunction, name: app}}
  objects: |
    {apiVersion: cloudfunctions.cnrm.cloud.google.com/v1beta1, kind: CloudFunctionsFunction, metadata: {name: app}}
  uri: ${sink0}
  reads: ["app $.status.httpsTrigger.url"]
- name: a FunctionURLConfig
  spec: *auto
  sink: &to-functionurlconfig {ref: {apiVersion: lambda.services.k8s.aws/v1beta1, kind: FunctionURLConfig, name: app}}
  objects: |
    {apiVersion: lambda.services.k8s.aws/v1beta1, kind: FunctionURLConfig, metadata: {name: app}}
  uri: ${sink0}
  reads: ["app $.status.functionURL"]
- name: a FunctionURL
  spec: *auto
  sink: {ref: {apiVersion: lambda.aws.upbound.io/v1beta1, kind: FunctionURL, name: app}}
  objects: |
    {apiVersion: lambda.aws.upbound.io/v1beta1, kind: FunctionURL, metadata: {name: app}}
  uri: ${sink0}
  reads: ["app $.status.atProvider.functionUrl"]
- name: a V2Service
  spec: *auto
  sink: {ref: {apiVersion: cloudrun.gcp.upbound.io/v1beta1, kind: V2Service, name: app}}
  objects: |
    {apiVersion: cloudrun.gcp.upbound.io/v1beta1, kind: V2Service, metadata: {name: app}}
  uri: ${sink0}
  reads: ["app $.status.atProvider.uri"]
- name: a namespaced Cloud Run Service
  spec: *auto
  sink: {ref: {apiVersion: cloudrun.gcp.m.upbound.io/v1beta1, kind: Service, name: app}}
  objects: |
    {apiVersion: cloudrun.gcp.m.upbound.io/v1beta1, kind: Service, metadata: {name: app}}
  uri: ${sink0}
  reads: ["app $.status.atProvider.status[0].url"]
- name: a Function
  spec: *auto
  sink: {ref: {apiVersion: cloudfunctions.gcp.upbound.io/v1beta1, kind: Function, name: app}}
  objects: |
    {apiVersion: cloudfunctions.gcp.upbound.io/v1beta1, kind: Function, metadata: {name: app}}
  uri: ${sink0}
  reads: ["app $.status.atProvider.httpsTriggerUrl"]
- name: a Function of the second generation
  spec: *auto
  sink: {ref: {apiVersion: cloudfunctions2.gcp.upbound.io/v1beta1, kind: Function, name: app}}
  objects: |
    {apiVersion: cloudfunctions2.gcp.upbound.io/v1beta1, kind: Function, metadata: {name: app}}
  uri: ${sink0}
  reads: ["app $.status.atProvider.url"]
- name: an observed function
  spec: *auto
  sink: {ref: {apiVersion: run.cnrm.cloud.google.com/v1beta1, kind: RunService, name: app}, uri: "/in"}
  objects: |
    {apiVersion: run.cnrm.cloud.google.com/v1beta1, kind: RunService, metadata: {name: app}}
  observed: |
    {apiVersion: run.cnrm.cloud.google.com/v1beta1, kind: RunService, metadata: {name: app, namespace: demo}, status: {uri: "https://app.run.test"}}
  uri: https://app.run.test/in
- name: a function whose URL is disabled
  spec: *auto
  sink: *to-runservice
  objects: |
    {apiVersion: run.cnrm.cloud.google.com/v1beta1, kind: RunService, metadata: {name: app}, spec: {defaultURIDisabled: true}}
  findings: {no-address: "defaultURIDisabled"}
- name: a function with an event trigger
  spec: *auto
  sink: *to-cloudfunctionsfunction
  objects: |
    {apiVersion: cloudfunctions.cnrm.cloud.google.com/v1beta1, kind: CloudFunctionsFunction, metadata: {name: app}, spec: {eventTrigger: {eventType: x}}}
  findings: {no-address: "eventTrigger"}
- name: a function for IAM callers
  spec: *auto
  sink: {ref: {apiVersion: lambda.aws.m.upbound.io/v1beta1, kind: FunctionURL, name: app}}
  objects: |
    {apiVersion: lambda.aws.m.upbound.io/v1beta1, kind: FunctionURL, metadata: {name: app}, spec: {forProvider: {authorizationType: AWS_IAM}}}
  findings: {needs-credentials: "AWS_IAM"}
- name: no path follows a URL that may have one
  spec: *auto
  sink: {ref: {apiVersion: lambda.aws.m.upbound.io/v1beta1, kind: FunctionURL, name: app}, uri: "/in"}
  objects: |
    {apiVersion: lambda.aws.m.upbound.io/v1beta1, kind: FunctionURL, metadata: {name: app}}
  findings: {invalid-join: "only after creation"}

# `unmapped: auto`
- name: a Service with port 80 is left to Knative
  spec: *auto
  sink: &to-service {ref: {apiVersion: v1, kind: Service, name: app}}
  objects: |
    {apiVersion: v1, kind: Service, metadata: {name: app}, spec: {ports: [{port: 80}, {port: 7000}]}}
- name: a Service without it is resolved
  spec: *auto
  sink: *to-service
  objects: |
    {apiVersion: v1, kind: Service, metadata: {name: app}, spec: {ports: [{port: 7000}]}}
  uri: http://app.demo.svc.cluster.local:7000
- name: an absent Service is left to Knative
  spec: *auto
  sink: *to-service
- name: a port that is a placeholder is left to Knative
  spec: *auto
  sink: *to-service
  objects: |
    {apiVersion: v1, kind: Service, metadata: {name: app}, spec: {ports: [{port: "${PORT}"}]}}
- name: a kept workload
  spec: {}
  sink: *to-deployment
  findings: {not-addressable: "unmapped: auto"}
- name: a kept route
  spec: {}
  sink: *to-httproute
  findings: {not-addressable: "unmapped: auto"}
- name: a rule comes first
  spec: {unmapped: auto, defaultNamespace: demo, rules: [{match: {kind: Deployment}, url: "http://mine"}]}
  sink: *to-deployment
  objects: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}}}
  uri: http://mine

# The `address` filter
- name: the address of a sibling
  spec: {defaultNamespace: demo, rules: [{match: {kind: RunService}, siblings: {worker: {kind: Deployment, name: app}}, url: "{{ worker | address }}/{{ ref.name }}"}]}
  sink: *to-runservice
  objects: |
    {apiVersion: run.cnrm.cloud.google.com/v1beta1, kind: RunService, metadata: {name: app}}
    ---
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {app: a}, ports: [{port: 7000}]}}
  uri: http://door.demo.svc.cluster.local:7000/app
- name: a deferred address is printed
  spec: {defaultNamespace: demo, rules: [{match: {kind: RunService}, siblings: {worker: {kind: Deployment, name: app}}, url: "{{ object | address }}/in?back={{ worker | address }}"}]}
  sink: *to-runservice
  objects: |
    {apiVersion: run.cnrm.cloud.google.com/v1beta1, kind: RunService, metadata: {name: app}}
    ---
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {app: a}, ports: [{port: 7000}]}}
  uri: ${sink0}/in?back=http%3A//door.demo.svc.cluster.local%3A7000
  reads: ["app $.status.uri"]
- name: a printed path follows an address
  spec: {defaultNamespace: demo, rules: [{match: {kind: Deployment}, url: "{{ object | address }}{{ object.spec.path }}"}]}
  sink: *to-deployment
  objects: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {path: /a b, template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {app: a}}}
  uri: http://door.demo.svc.cluster.local/a%20b
- name: a known address is a value
  spec: {defaultNamespace: demo, rules: [{match: {kind: RunService}, siblings: {worker: {kind: Deployment, name: app}}, url: "{{ worker | address | replace('http', 'ws') }}"}]}
  sink: *to-runservice
  objects: |
    {apiVersion: run.cnrm.cloud.google.com/v1beta1, kind: RunService, metadata: {name: app}}
    ---
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {app: a}, ports: [{port: 7000}]}}
  uri: ws://door.demo.svc.cluster.local:7000
- name: a deferred address is no value
  spec: {defaultNamespace: demo, rules: [{match: {kind: RunService}, siblings: {worker: {kind: Deployment, name: app}}, url: "{% if object | address %}http://a{% endif %}"}]}
  sink: *to-runservice
  objects: |
    {apiVersion: run.cnrm.cloud.google.com/v1beta1, kind: RunService, metadata: {name: app}}
    ---
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {app: a}, ports: [{port: 7000}]}}
  findings: {deferred-misuse: "only be printed"}
- name: an address that is not printed is not looked for
  spec: {defaultNamespace: demo, rules: [{match: {kind: RunService}, siblings: {worker: {kind: Deployment, name: app}}, url: "{{ 'http://a' if true else worker | address }}"}]}
  sink: *to-runservice
  objects: |
    {apiVersion: run.cnrm.cloud.google.com/v1beta1, kind: RunService, metadata: {name: app}}
    ---
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}}}
  uri: http://a
- name: an address that fails names the template
  spec: {defaultNamespace: demo, rules: [{match: {kind: RunService}, siblings: {worker: {kind: Deployment, name: app}}, url: "{{ worker | address }}"}]}
  sink: *to-runservice
  objects: |
    {apiVersion: run.cnrm.cloud.google.com/v1beta1, kind: RunService, metadata: {name: app}}
    ---
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}}}
  findings: {sibling-not-found: "spec.rules[0].url"}
- name: only an object has an address
  spec: {defaultNamespace: demo, rules: [{match: {kind: RunService}, siblings: {worker: {kind: Deployment, name: app}}, url: "{{ object.metadata | address }}"}]}
  sink: *to-runservice
  objects: |
    {apiVersion: run.cnrm.cloud.google.com/v1beta1, kind: RunService, metadata: {name: app}}
    ---
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: door}, spec: {selector: {app: a}, ports: [{port: 7000}]}}
  findings: {template-failed: "needs `object` or a sibling"}

- name: the Service of an EventListener has the listener's port
  spec: *auto
  sink: &to-listeners-service {ref: {apiVersion: v1, kind: Service, name: el-hooks}}
  objects: "{apiVersion: triggers.tekton.dev/v1beta1, kind: EventListener, metadata: {name: hooks}}"
  uri: http://el-hooks.demo.svc.cluster.local:8080
- name: the Service of an EventListener on port 80 is left to Knative
  spec: *auto
  sink: *to-listeners-service
  objects: "{apiVersion: triggers.tekton.dev/v1beta1, kind: EventListener, metadata: {name: hooks}, spec: {resources: {kubernetesResource: {servicePort: 80}}}}"
- name: the Service of an EventListener with TLS
  spec: &by-address {unmapped: address, defaultNamespace: demo}
  sink: *to-listeners-service
  objects: |
    {apiVersion: triggers.tekton.dev/v1beta1, kind: EventListener, metadata: {name: hooks}, spec: {resources: {kubernetesResource: {spec: {template: {spec: {containers: [{env: [{name: TLS_CERT}, {name: TLS_KEY}]}]}}}}}}}
  uri: https://el-hooks.demo.svc.cluster.local:8443
- name: the Service of a misspelt EventListener
  spec: *by-address
  sink: {ref: {apiVersion: v1, kind: Service, name: el-hokos}}
  objects: "{apiVersion: triggers.tekton.dev/v1beta1, kind: EventListener, metadata: {name: hooks}}"
  findings: {target-not-found: "`name: el-hooks`"}
- name: the Service of an EventSource lacks the default port
  spec: *by-address
  sink: {ref: {apiVersion: v1, kind: Service, name: hooks-eventsource-svc}}
  objects: "{apiVersion: argoproj.io/v1alpha1, kind: EventSource, metadata: {name: hooks}, spec: {service: {ports: [{port: 12000}]}}}"
  findings: {no-address: EventSource itself}
- name: the Route of a Knative Service is not absent
  spec: *by-address
  sink: {ref: {apiVersion: serving.knative.dev/v1, kind: Route, name: orders}}
  objects: &orders "{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: orders}}"
  uri: http://orders.demo.svc.cluster.local
- name: the Route of a misspelt Knative Service
  spec: *by-address
  sink: {ref: {apiVersion: serving.knative.dev/v1, kind: Route, name: ordres}}
  objects: *orders
  findings: {target-not-found: "`name: orders`"}
- name: a channel that a Sequence has no step for is absent
  spec: *by-address
  sink: {ref: {apiVersion: messaging.knative.dev/v1, kind: InMemoryChannel, name: s-kn-sequence-1}}
  objects: |
    {apiVersion: flows.knative.dev/v1, kind: Sequence, metadata: {name: s}, spec: {channelTemplate: {apiVersion: messaging.knative.dev/v1, kind: InMemoryChannel}, steps: [{uri: "https://a.example"}]}}
  findings: {target-not-found: s-kn-sequence-1}
- name: a Rollout still names the real Service when its local-config copy is renamed
  spec: *auto
  sink: *to-rollout
  objects: |
    {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: app}, spec: {strategy: {blueGreen: {activeService: blue}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: x-blue, annotations: {config.kubernetes.io/local-config: "true", internal.config.kubernetes.io/previousNames: blue, internal.config.kubernetes.io/previousNamespaces: demo}}, spec: {ports: [{port: 81}]}}
  uri: http://blue.demo.svc.cluster.local:81
- name: a port with a leading zero
  spec: *by-address
  sink: {ref: {apiVersion: v1, kind: Service, name: app}}
  objects: "{apiVersion: v1, kind: Service, metadata: {name: app}, spec: {ports: [{port: 010}]}}"
  findings: {no-address: leading zero}
- name: a uri that replaces the host needs no port of the Service
  sink: {ref: {apiVersion: v1, kind: Service, name: app}, uri: "//other:81/x"}
  objects: "{apiVersion: v1, kind: Service, metadata: {name: app, namespace: demo}, spec: {ports: [{port: 81}]}}"
- name: the Service of an observed EventListener
  spec: *by-address
  sink: *to-listeners-service
  objects: "{apiVersion: triggers.tekton.dev/v1beta1, kind: EventListener, metadata: {name: hooks}}"
  observed: |
    {apiVersion: triggers.tekton.dev/v1beta1, kind: EventListener, metadata: {name: hooks, namespace: demo}, status: {address: {url: "http://el-hooks.demo.svc.cluster.local:7000"}}}
  uri: http://el-hooks.demo.svc.cluster.local:7000
- name: a kept ref to the Service of an EventListener with TLS
  sink: *to-listeners-service
  objects: |
    {apiVersion: triggers.tekton.dev/v1beta1, kind: EventListener, metadata: {name: hooks, namespace: demo}, spec: {resources: {kubernetesResource: {spec: {template: {spec: {containers: [{env: [{name: TLS_CERT}, {name: TLS_KEY}]}]}}}}}}}
  findings: {service-port: only 8443}
- name: a kept ref to the Service of an EventSource
  sink: {ref: {apiVersion: v1, kind: Service, name: hooks-eventsource-svc}}
  objects: "{apiVersion: argoproj.io/v1alpha1, kind: EventSource, metadata: {name: hooks, namespace: demo}, spec: {service: {ports: [{port: 12000}]}}}"
  findings: {service-port: only 12000}
- name: a channel is no typo of one that makes another kind
  spec: *by-address
  sink: {ref: {apiVersion: messaging.knative.dev/v1beta1, kind: KafkaChannel, name: order}}
  objects: |
    {apiVersion: messaging.knative.dev/v1, kind: Channel, metadata: {name: orders}, spec: {channelTemplate: {apiVersion: messaging.knative.dev/v1, kind: InMemoryChannel}}}
  findings: {target-not-found: "external: true"}

# The rule of an HTTPRoute that gets the request
- name: of two equal matches the first wins
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {parentRefs: [{name: gate}], hostnames: [a.test], rules: [{filters: [{type: RequestRedirect}], matches: [{path: {value: /a}}]}, {backendRefs: [{name: web}], matches: [{path: {value: /a}}]}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{name: l, protocol: HTTP, port: 80}]}}
  findings: {no-address: "`spec.rules[0]` redirects"}
- name: an exact path wins over a prefix
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {parentRefs: [{name: gate}], hostnames: [a.test], rules: [{filters: [{type: RequestRedirect}], matches: [{path: {value: /a}}]}, {backendRefs: [{name: web}], matches: [{path: {type: Exact, value: /a}}]}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{name: l, protocol: HTTP, port: 80}]}}
  uri: http://a.test/a
- name: a longer prefix takes a relative uri
  spec: *auto
  sink: {ref: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: app}, uri: gone/a}
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {parentRefs: [{name: gate}], hostnames: [a.test], rules: [{backendRefs: [{name: web}], matches: [{}]}, {filters: [{type: RequestRedirect}], matches: [{path: {value: /gone}}]}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{name: l, protocol: HTTP, port: 80}]}}
  findings: {no-address: "requests for `/gone/a`"}
- name: a longer prefix takes a rooted uri
  spec: *auto
  sink: {ref: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, name: app}, uri: /gone}
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {parentRefs: [{name: gate}], hostnames: [a.test], rules: [{backendRefs: [{name: web}], matches: [{}]}, {filters: [{type: RequestRedirect}], matches: [{path: {value: /gone}}]}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{name: l, protocol: HTTP, port: 80}]}}
  findings: {no-address: "requests for `/gone`"}
- name: a redirect for some events leaves the path served
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {parentRefs: [{name: gate}], hostnames: [a.test], rules: [{filters: [{type: RequestRedirect}], matches: [{headers: [{name: ce-type, value: old}]}]}, {backendRefs: [{name: web}], matches: [{}]}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{name: l, protocol: HTTP, port: 80}]}}
  uri: http://a.test
- name: a route with no rules has no backends
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {parentRefs: [{name: gate}], hostnames: [a.test], rules: []}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{name: l, protocol: HTTP, port: 80}]}}
  findings: {no-address: "has no `backendRefs`"}
- name: a ListenerSet has its own listeners
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {parentRefs: [{kind: ListenerSet, name: extra}], hostnames: [a.test], rules: [{backendRefs: [{name: web}], matches: [{}]}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {allowedListeners: {namespaces: {from: Same}}, listeners: [{name: l, protocol: HTTP, port: 80}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: ListenerSet, metadata: {name: extra}, spec: {parentRef: {name: gate}, listeners: [{name: m, protocol: HTTPS, port: 8443}]}}
  uri: https://a.test:8443
- name: a Gateway admits no ListenerSet by default
  spec: *auto
  sink: *to-httproute
  objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: app}, spec: {parentRefs: [{kind: ListenerSet, name: extra}], hostnames: [a.test], rules: [{backendRefs: [{name: web}], matches: [{}]}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gate}, spec: {listeners: [{name: l, protocol: HTTP, port: 80}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: ListenerSet, metadata: {name: extra}, spec: {parentRef: {name: gate}, listeners: [{name: m, protocol: HTTPS, port: 8443}]}}
  findings: {no-address: "no HTTP or HTTPS listener admits it"}

# Argo, Upbound and Seldon
- name: the Services of a ping-pong Rollout take turns
  spec: *auto
  sink: {ref: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: app}}
  objects: |
    {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: app}, spec: {template: {metadata: {labels: {app: a}}}, strategy: {canary: {pingPong: {pingService: app, pongService: other}}}}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: app}, spec: {selector: {app: a}}}
  findings: {sibling-not-found: "does not count: app, other"}
- name: an endpoint with no leading slash is never served
  spec: *auto
  sink: {ref: {apiVersion: argoproj.io/v1alpha1, kind: EventSource, name: app}}
  objects: |
    {apiVersion: argoproj.io/v1alpha1, kind: EventSource, metadata: {name: app}, spec: {service: {ports: [{port: 7000}]}, webhook: {a: {port: "7000", endpoint: a, method: POST}}}}
  findings: {no-address: "starts with `/`"}
- name: an Upbound V2Service with its URL disabled
  spec: *auto
  sink: {ref: {apiVersion: cloudrun.gcp.m.upbound.io/v1beta1, kind: V2Service, name: app}}
  objects: |
    {apiVersion: cloudrun.gcp.m.upbound.io/v1beta1, kind: V2Service, metadata: {name: app}, spec: {forProvider: {defaultUriDisabled: true}}}
  findings: {no-address: defaultUriDisabled}
- name: a SeldonDeployment publishes an address
  spec: {unmapped: address, defaultNamespace: demo}
  sink: {ref: {apiVersion: machinelearning.seldon.io/v1, kind: SeldonDeployment, name: app}}
  objects: |
    {apiVersion: machinelearning.seldon.io/v1, kind: SeldonDeployment, metadata: {name: app}}
  uri: ${sink0}
  reads: ["app $.status.address.url"]
