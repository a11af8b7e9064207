# Helm 4 takes a post-renderer only as a plugin.
apiVersion: v1
type: postrenderer/v1
name: resolve-sinks
version: 0.3.0
runtime: subprocess
runtimeConfig:
  platformCommand:
  - command: sh
    # Helm fills no tokens and hides our warnings, so a URL that needs a deferred field must fail.
    args: ["${HELM_PLUGIN_DIR}/post-render.sh", --final, --set=onDeferred=error]
