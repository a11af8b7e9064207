# Helm 4 takes a post-renderer only as a plugin.
apiVersion: v1
type: postrenderer/v1
name: resolve-sinks
version: 0.2.0
runtime: subprocess
runtimeConfig:
  platformCommand:
  - command: resolve-sinks
    # Helm fills no tokens and hides our warnings, so a URL that needs a deferred field must fail.
    args: [--final, --set=onDeferred=error]
