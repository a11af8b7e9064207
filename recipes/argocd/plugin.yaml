# Mount this at /home/argocd/cmp-server/config/plugin.yaml in a repo-server sidecar that has bash and resolve-sinks.
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: resolve-sinks
spec:
  discover:
    fileName: ./sinks.yaml
  generate:
    command: [bash, -euo, pipefail, -c]
    args:
    - |
      # Argo CD fills no tokens, so a URL that needs one waits for observed.yaml.
      flags=(--config sinks.yaml --set onDeferred=keep)
      [[ -z ${ARGOCD_APP_NAMESPACE-} ]] || flags+=(--set "defaultNamespace=$ARGOCD_APP_NAMESPACE")
      [[ ! -f observed.yaml ]] || flags+=(--observed observed.yaml)
      for file in manifests/*.yaml; do
        printf '\n---\n'
        cat "$file"
      done | resolve-sinks "${flags[@]}"
