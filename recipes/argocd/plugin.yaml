# Mount this at /home/argocd/cmp-server/config/plugin.yaml in a repo-server sidecar that has bash, awk,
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
      # An empty or relative entry would find programs in the repository.
      trusted=
      IFS=: read -r -a entries <<<"$PATH"
      for entry in "${entries[@]}"; do [[ $entry != /* ]] || trusted+=${trusted:+:}$entry; done
      PATH=${trusted:-/usr/bin:/bin}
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

      # kustomize runs no plugin here, so it would refuse an overlay that lists the mapping. While it
      # builds, a transformer that does nothing takes the mapping's place in Argo CD's private checkout.
      set_mapping_aside() {
        local text
        text=$(text_of "$mapping" | awk '!/^[[:space:]]*(#|$)/')
        [[ $text == *config.kubernetes.io/function* ]] || return 0
        [[ $text != *$'\n---'*$'\n'* ]] || refuse "$mapping holds several objects; give the mapping a file of its own"
        [[ $text != *--set* && $text != *--config* ]] ||
          refuse "$mapping passes settings as arguments; write them in its spec"
        mv -- "$mapping" "$around/mapping"
        cat >"$mapping" <<'YAML'
      apiVersion: builtin
      kind: AnnotationsTransformer
      metadata: {name: resolve-sinks, annotations: {config.kubernetes.io/local-config: "true"}}
      YAML
      }

      put_mapping_back() {
        [[ ! -e $around/mapping && ! -L $around/mapping ]] || mv -- "$around/mapping" "$mapping"
      }

      # kustomize prints no earlier names and no local-config objects. So, around the overlay, builtin
      # transformers add the hash suffixes, copy the metadata to `Before`, and unmark those objects.
      build() {
        ln -s "$PWD" "$around/overlay"
        cat >"$around/kustomization.yaml" <<'YAML'
      resources: [overlay]
      transformers:
      - |
        {apiVersion: builtin, kind: HashTransformer, metadata: {name: hash}}
      - |
        {apiVersion: builtin, kind: PatchJson6902Transformer, metadata: {name: copy}, target: {name: '.*'},
         jsonOp: '[{"op": "copy", "from": "/metadata", "path": "/Before"}]'}
      - |
        {apiVersion: builtin, kind: AnnotationsTransformer, metadata: {name: unmark},
         annotations: {config.kubernetes.io/local-config: "false", internal.config.kubernetes.io/needsHashSuffix: disabled},
         fieldSpecs: [{path: metadata/annotations, create: true}]}
      YAML
        kustomize build "$around" ||
          refuse "kustomize failed; it runs no plugins here, so an overlay may list none but $mapping"
      }

      # These two rely on kustomize's layout: keys in order, and two spaces for each level.
      place='/^[^ ]/ { top = $1; inner = "" } /^  [^ ]/ { inner = $1 }'
      history='^    internal[.]config[.]kubernetes[.]io/(previous[A-Za-z]*|prefixes|suffixes):'
      with_history() {
        awk -v history="$history" -v mark='^    config[.]kubernetes[.]io/local-config:' "$place"'
          top == "Before:" { if (inner == "annotations:" && ($0 ~ history || $0 ~ mark)) kept = kept $0 "\n"; next }
          top == "metadata:" && inner == "annotations:" && $0 ~ mark { printf "%s", kept; kept = ""; next }
          { print }'
      }
      without_history() {
        awk -v history="$history" "$place"'
          top == "metadata:" && /^  annotations:$/ { held = $0 "\n"; next }
          top == "metadata:" && inner == "annotations:" { if ($0 ~ history) next; printf "%s", held }
          { held = ""; print }'
      }

      overlay() {
        around=$(mktemp -d)
        trap 'put_mapping_back; rm -rf "$around"' EXIT
        set_mapping_aside
        build >"$around/built"
        put_mapping_back
        with_history <"$around/built" | resolve-sinks "${flags[@]}" | without_history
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
