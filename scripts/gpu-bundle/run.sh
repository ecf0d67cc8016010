#!/bin/sh
# run.sh [tests] [bench]: runs rosehip's tests and benchmarks on this machine's NVIDIA GPU. The default is both.
# Each case's output is kept in logs/. JOBS sets how many run at once, and LIMIT the seconds that each may take.
set -eu
cd "$(dirname "$0")"
export LD_LIBRARY_PATH="$PWD/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" ROSEHIP_DEVICES="${ROSEHIP_DEVICES:-cuda}"

run_case() {
  status=0
  timeout -k 5 "${LIMIT:-120}" "tests/$1" "$2" > "logs/$1.$2" 2>&1 || status=$?
  case $status in
    0) echo "passed $1 $2" ;;
    77) echo "skipped $1 $2" ;;
    *) echo "FAILED $1 $2 (status $status): $(tail -n 1 "logs/$1.$2")" ;;
  esac
}

run_tests() {
  mkdir -p logs
  xargs -P "${JOBS:-4}" -L 1 ./run.sh case < tests/cases.txt > logs/results
  grep '^FAILED' logs/results || true
  cut -d ' ' -f 1 logs/results | sort | uniq -c
  ! grep -q '^FAILED' logs/results
}

[ $# -gt 0 ] || set -- tests bench
if [ "$1" = case ]; then
  run_case "$2" "$3"
  exit
fi

failed=0
for part; do
  case $part in
    tests) run_tests || failed=1 ;;
    bench) bench/gpu.sh || failed=1 ;;
    *) echo "run.sh: there is no part '$part': name tests or bench" >&2; exit 2 ;;
  esac
done
exit $failed
