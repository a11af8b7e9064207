apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namePrefix: stg-
namespace: staging
resources:
- ../base
transformers:
- ../sinks
