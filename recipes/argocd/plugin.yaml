# Mount this at /home/argocd/cmp-server/config/plugin.yaml in a repo-server sidecar that has bash,
# resolve-sinks and, for overlays, kustomize. docs/integrations.md says how an Application uses it.
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: resolve-sinks
spec:
  discover:
    find:
      command: [bash, -c]
      args:
      - if [[ -f sinks.yaml || -n ${ARGOCD_ENV_MAPPING-} ]]; then echo found; fi
  generate:
    command: [bash, -euo, pipefail, -c]
    args:
    - |
      export LC_ALL=C
      mapping=${ARGOCD_ENV_MAPPING:-sinks.yaml}

      # Argo CD prunes whatever is missing from our output, so what cannot be served must fail.
      refuse() {
        echo "resolve-sinks plugin: $*" >&2
        exit 1
      }

      # Prints a file as UTF-8, with no byte order mark and with a last line end.
      text_of() {
        local start
        read -r -n 2 start <"$1" || true
        case $start in
          $'\xff\xfe' | $'\xfe\xff') iconv -f UTF-16 -t UTF-8 "$1" ;;
          *) cat "$1" ;;
        esac | awk 'NR == 1 { sub(/^\357\273\277/, "") } { print }'
      }

      # Argo CD skips a file that has its marker, and one that does not look like a manifest.
      is_manifest() {
        local colon="[\"']?[[:space:]]*:" top=$'\n'"[\"']?"
        [[ $1 != *+argocd:skip-file-rendering* ]] || return 1
        [[ $'\n'$1 =~ ${top}kind$colon ]] ||
          [[ $1 =~ apiVersion$colon && $1 =~ kind$colon && $1 =~ metadata$colon ]]
      }

      # The files that Argo CD reads with `directory.recurse`, but for our own two.
      directory() {
        local file text
        echo ---
        find . -name '*.yaml' -print0 -o -name '*.yml' -print0 -o -name '*.json' -print0 -o -name '*.jsonnet' -print0 |
          sort -z |
          while IFS= read -r -d '' file; do
            [[ -f $file && ! $file -ef $mapping && ! $file -ef observed.yaml ]] || continue
            [[ $file != *.jsonnet ]] || refuse "$file is Jsonnet; commit its output instead"
            text=$(text_of "$file" && echo ---)
            if is_manifest "$text"; then printf '%s\n' "$text"; fi
          done
      }

      # Only a transformer sees earlier names and local-config objects, so we run as the last one,
      # in a kustomization around the overlay.
      overlay() {
        around=$(mktemp -d)
        trap 'rm -rf "$around"' EXIT
        ln -s "$PWD" "$around/overlay"
        printf '#!/usr/bin/env bash\ncd %q && exec resolve-sinks %s\n' "$PWD" "${flags[*]@Q}" >"$around/run"
        chmod +x "$around/run"
        cat >"$around/kustomization.yaml" <<'YAML'
      resources: [overlay]
      transformers:
      - |
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: resolve-sinks
          annotations: {config.kubernetes.io/function: "exec: {path: ./run}"}
      YAML
        # These flags also let the repository run any program in this sidecar.
        kustomize build --enable-alpha-plugins --enable-exec "$around"
      }

      # Argo CD fills no tokens, so a URL that needs one waits for observed.yaml.
      flags=(--final --config "$mapping" --set onDeferred=keep)
      [[ -z ${ARGOCD_APP_NAMESPACE-} ]] || flags+=(--set "defaultNamespace=$ARGOCD_APP_NAMESPACE")
      [[ ! -f observed.yaml ]] || flags+=(--observed observed.yaml)

      if [[ -f kustomization.yaml || -f kustomization.yml || -f Kustomization ]]; then
        overlay
      elif [[ -f Chart.yaml ]]; then
        refuse "this is a Helm chart; commit its output instead"
      else
        directory | resolve-sinks "${flags[@]}"
      fi
