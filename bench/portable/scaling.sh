#!/bin/sh
# scaling.sh [KERNEL...]: the speed-up from one core to all, for rosehip and for OpenMP.
# It runs in a folder that `npm run bench -- --export` wrote, and needs no Node.
set -eu
cd "$(dirname "$0")"
export LD_LIBRARY_PATH="$PWD/lib" ROSEHIP_DEVICES=cpu
[ $# -gt 0 ] || set -- $(ls openmp)
first_core=$(sed -n 's/^Cpus_allowed_list:[[:space:]]*\([0-9]*\).*/\1/p' /proc/self/status)

times=$(for kernel; do
  ours_one=$(taskset -c "$first_core" "./rosehip/$kernel")
  theirs_one=$(taskset -c "$first_core" "./openmp/$kernel")
  ours_all=$("./rosehip/$kernel")
  theirs_all=$("./openmp/$kernel")
  echo "$kernel $ours_one $ours_all $theirs_one $theirs_all"
done)

echo "| Kernel | rosehip ms, $(nproc) cores | OpenMP ms | rosehip's speed-up | OpenMP's speed-up | Ratio |"
echo "| --- | ---: | ---: | ---: | ---: | ---: |"
echo "$times" | awk '
  {
    ours = $2 / $3; theirs = $4 / $5; logOurs += log(ours); logTheirs += log(theirs)
    printf "| %s | %.2f | %.2f | %.2f | %.2f | %.2f |\n", $1, $3, $5, ours, theirs, ours / theirs
  }
  END {
    ours = exp(logOurs / NR); theirs = exp(logTheirs / NR)
    printf "| Geometric mean | | | %.2f | %.2f | %.2f |\n", ours, theirs, ours / theirs
  }'
