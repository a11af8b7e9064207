#!/bin/sh
# A chart may render nothing. resolve-sinks refuses empty input, and Helm refuses empty output.
if ! IFS= read -r first && [ -z "$first" ]; then
  echo ---
  exit
fi
{
  printf '%s\n' "$first"
  cat
} | resolve-sinks "$@"
