#!/usr/bin/env bash
# Mutation testing of the graph and learner modules, in a scratch copy: bench/mutate.sh FOLDER
# It needs mutmut 2 on PATH, since mutmut 3 skips decorated functions. Only tests that run as plain
# Python take part, so that no mutant has to be compiled.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$1" && cd "$1"
cp -r "$root"/{pit_ref,properties,tests,pyproject.toml} .

modules=$(echo pit_ref/sets/__init__.py pit_ref/graphs/{undirected,dseparation,meek,cpdag}.py \
  pit_ref/algorithms/*.py pit_ref/learning/{colliders,robust}.py | tr ' ' ,)
tests=$(echo tests/learning/test_{colliders,under_the_oracle,noisy_orientation}.py tests/graphs)
slow="pgmpy or conversions or vector or one_word or test_classes or networkx or test_data or alarm"
hangs="-o faulthandler_timeout=5 -o faulthandler_exit_on_timeout=true"

# Strings are messages and decorators only matter to the compiler, so neither is mutated.
mutmut run --paths-to-mutate "$modules" --disable-mutation-types string,fstring,decorator \
  --runner "$root/.venv/bin/python -m pytest -xq --assert=plain $hangs $tests -k 'not ($slow)'" \
  --simple-output --no-progress || true
mutmut results
