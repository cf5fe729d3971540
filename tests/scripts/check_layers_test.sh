#!/usr/bin/env bash
# The layer check must accept what is allowed, and name each kind of breach.
set -euo pipefail

check=$(dirname "$(readlink -f "$0")")/../../scripts/check-layers
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# expect FILE LINE [MESSAGE]: a tree of that one line is refused with MESSAGE, or without one accepted.
expect() {
  local tree output status=0
  tree=$(mktemp -d -p "$scratch")
  mkdir -p "$tree/$(dirname "$1")"
  echo "$2" >"$tree/$1"
  output=$("$check" "$tree" 2>&1) || status=$?
  if [[ $# == 2 && $status == 0 ]] || [[ $# == 3 && $status == 1 && $output == "$1:1: "*"$3"* ]]; then return; fi
  echo "$1 with '$2' gave status $status: $output"
  exit 1
}

expect src/graph/a.cpp '#include "freshet/base/id.hpp"'
expect src/graph/a.cpp '#include "graph/store.hpp"'
expect src/runtime/a.cpp '#pragma omp parallel'
expect apps/a.cpp '#include "freshet/cli/cli.hpp"'
expect tests/graph/a.cpp '#include "stream/pieces.hpp"'

expect src/io/a.cpp '#include "freshet/graph/graph.hpp"' 'io may not use graph'
expect src/io/a.cpp '#include "graph/store.hpp"' 'io may not use graph'
expect include/freshet/base/a.hpp '#include <freshet/runtime/parallel.hpp>' 'base may not use runtime'
expect src/cli/a.cpp '#include "freshet/freshet.hpp"' 'cli may not use freshet.hpp'
expect src/io/a.cpp '#include "../graph/store.hpp"' 'from the root'
expect include/freshet/graph/a.hpp '#include "graph/store.hpp"' 'not a public header'
expect apps/examples/a.cpp '#include "graph/store.hpp"' 'not a public header'
expect src/algorithms/wcc/a.cpp '  #pragma omp parallel for' 'OpenMP'
expect perf/a.cpp '#include <omp.h>' 'OpenMP'
expect src/misc/a.cpp '' 'not a part'
