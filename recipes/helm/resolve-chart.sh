#!/usr/bin/env bash
# Renders a chart, resolves it, and packs the result as a chart that installs exactly that.
# Helm 3 needs this, because it shows no hooks to a post-renderer.
set -euo pipefail

if (($# < 3)); then
  echo "usage: $0 OUTPUT.tgz RELEASE CHART [HELM_FLAG...] [-- RESOLVE_SINKS_FLAG...]" >&2
  exit 2
fi
output=$1 release=$2 chart=$3 helm_flags=() flags=(--final --set=onDeferred=error)
shift 3
while (($#)) && [[ $1 != -- ]]; do
  case $1 in
    -n | --namespace) flags+=("--set=defaultNamespace=${2-}") ;;
    -n=* | --namespace=*) flags+=("--set=defaultNamespace=${1#*=}") ;;
    -n?*) flags+=("--set=defaultNamespace=${1#-n}") ;;
  esac
  helm_flags+=("$1")
  shift
done
(($# == 0)) || shift

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/chart/templates" "$work/chart/crds"

# What came from a `crds` directory goes back into one, where Helm never upgrades or deletes it.
helm template "$release" "$chart" --include-crds ${helm_flags[@]+"${helm_flags[@]}"} |
  CRDS=$work/chart/crds/all.yaml awk '
    /^# Source: / { was_crd = is_crd; is_crd = /\/crds\// && !/\/templates\//; if (was_crd && !is_crd) print "---" }
    is_crd { print >ENVIRON["CRDS"]; next }
    { print }' >"$work/rendered"
# A chart may render nothing, which resolve-sinks would refuse.
if grep -qE '^[[:space:]]*[^-#[:space:]]' "$work/rendered"; then
  resolve-sinks "${flags[@]}" "$@" <"$work/rendered"
fi >"$work/chart/objects.yaml"
# As a file and not a template, so that a `{{` in it stays text.
echo '{{ .Files.Get "objects.yaml" }}' >"$work/chart/templates/objects.yaml"
helm show chart "$chart" | grep -E '^(apiVersion|appVersion|name|version):' >"$work/chart/Chart.yaml"

helm package "$work/chart" --destination "$work" >/dev/null
mv "$work"/*.tgz "$output"
