#!/bin/sh
# gpu.sh [KERNEL...]: rosehip's build against nvcc's, on an NVIDIA GPU.
# It runs in a folder that `npm run bench -- --export FOLDER --nvcc` wrote, and needs no Node.
set -eu
cd "$(dirname "$0")"
export LD_LIBRARY_PATH="$PWD/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" ROSEHIP_DEVICES=cuda
[ $# -gt 0 ] || set -- $(ls nvcc)

times=$(for kernel; do
  ours=$("./rosehip/$kernel")
  theirs=$("./nvcc/$kernel")
  echo "$kernel $ours $theirs"
done)

echo "| Kernel | rosehip ms | nvcc ms | rosehip / nvcc |"
echo "| --- | ---: | ---: | ---: |"
echo "$times" | awk '
  { logs += log($2 / $3); printf "| %s | %.4f | %.4f | %.2f |\n", $1, $2, $3, $2 / $3 }
  END { printf "| Geometric mean | | | %.2f |\n", exp(logs / NR) }'
