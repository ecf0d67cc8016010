#!/bin/sh
# run.sh [tests] [bench]: runs rosehip's tests and benchmarks on this machine's NVIDIA GPU. The default is both.
# Each case's output is kept in logs/. JOBS sets how many run at once, LIMIT the seconds that each may take,
# and ONLY a pattern for their names.
set -eu
bundle=$(cd "$(dirname "$0")" && pwd)
root=$bundle/gpu-root logs=$bundle/logs

# run_case NAME [prints PATTERN] COMMAND...
run_case() {
  name=$1 pattern= status=0
  shift
  if [ "$1" = prints ]; then
    pattern=$2
    shift 2
  fi
  timeout -k 5 "${LIMIT:-600}" "$@" > "$logs/$name" 2>&1 || status=$?
  if [ $status = 77 ]; then
    echo "skipped $name"
  elif [ $status != 0 ]; then
    echo "FAILED $name (status $status): $(tail -n 1 "$logs/$name")"
  elif [ -n "$pattern" ] && ! grep -Eq "$pattern" "$logs/$name"; then
    echo "FAILED $name: no line matches $pattern"
  else
    echo "passed $name"
  fi
}

run_tests() (
  export LD_LIBRARY_PATH="$root/lib:$root/tools/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
  export PATH="$root/tools/bin:$PATH" ROSEHIP_DEVICES="${ROSEHIP_DEVICES:-cuda}"
  export ROSEHIP_CLANG="$root/tools/bin/clang" ROSEHIP_LLD="$root/tools/bin/ld.lld"
  export ROSEHIP_LLVM="$root/tools/lib/libLLVM.so.19.1" ROSEHIP_OCML="$root/tools/lib/ocml.bc"
  mkdir -p "$logs"
  cd "$root/tests"
  grep -E "${ONLY:-.}" cases.txt | xargs -r -P "${JOBS:-4}" -L 1 "$bundle/run.sh" case > "$logs/results"
  grep '^FAILED' "$logs/results" || true
  cut -d ' ' -f 1 "$logs/results" | sort | uniq -c
  grep -q '^passed' "$logs/results" && ! grep -q '^FAILED' "$logs/results"
)

[ $# -gt 0 ] || set -- tests bench
if [ "$1" = case ]; then
  shift
  run_case "$@"
  exit
fi

failed=0
for part; do
  case $part in
    tests) run_tests || failed=1 ;;
    bench) "$bundle/bench/gpu.sh" || failed=1 ;;
    *) echo "run.sh: there is no part '$part': name tests or bench" >&2; exit 2 ;;
  esac
done
exit $failed
