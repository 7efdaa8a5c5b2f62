#!/usr/bin/env bash
# Runs the suites in this folder against real Pods. Arguments go to Jest.
# The run can be split: `--prepare NEW_FOLDER` only installs and builds, and `--prepared FOLDER` does the rest.
set -euo pipefail
cd "$(dirname "$0")/../.."

if [ "$(uname -m)" != x86_64 ]; then
  echo "SKIPPED the cluster suite: Pods cannot run here, since conda-forge has the kubelet only for x86." >&2
  exit 0
elif [ "$(id -u)" != 0 ]; then
  echo "SKIPPED the cluster suite: only root can run Pods." >&2
  [ -z "${CI:-}" ]
  exit
fi

export DO_NOT_TRACK=1 CLUSTER_TOOLS=${TIFFIN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tiffin}/cluster
mode=${1:-}
case $mode in
  --prepare) mkdir --mode 700 "$2" ;;
  --prepared) [ -d "$2/images" ] || { echo "--prepare has not made $2." >&2 && exit 1; } ;;
  *) set -- "" "$(mktemp -d -t tiffin-cluster-XXXXXX)" "$@" ;;
esac
CLUSTER_DIR=$(realpath "$2")
export CLUSTER_DIR
shift 2
# A failed run leaves its logs.
trap 'rm -rf "$CLUSTER_DIR"/{images,hotel,releases,containerd,volumes}' EXIT

# The kernel's settings without its counters, the top of each cgroup tree, and the network.
machine() {
  find /proc/sys -type f -perm -600 ! -name stat_refresh ! -name ns_last_pid ! -name perf_event_max_sample_rate -print0 |
    sort --zero-terminated | xargs -0 grep --no-messages '' || true
  find /sys/fs/cgroup -maxdepth 2 -type d ! -name '*.scope' ! -name '*.service' | sort
  ip -brief address
  ip route
  iptables-save | grep -- '^-A' || true
}

if [ "$mode" != --prepared ]; then
  test/cluster/install-tools.sh
  test/cluster/build-images.sh
fi
if [ "$mode" = --prepare ]; then
  trap - EXIT
  exit 0
fi
machine >"$CLUSTER_DIR/machine-before"
status=0
test/cluster/with-node.sh node scripts/test.js jest.cluster.config.js "$@" || status=$?
if ! machine | diff "$CLUSTER_DIR/machine-before" -; then
  echo "The machine's kernel settings, cgroups or network changed during the run." >&2
  status=1
fi
if [ $status = 0 ]; then
  rm -rf "$CLUSTER_DIR"
else
  [ ! -f "$CLUSTER_DIR/failed-requests.log" ] || head -n 10 "$CLUSTER_DIR/failed-requests.log" >&2
  echo "The node's and the Pods' logs are in $CLUSTER_DIR." >&2
fi
exit $status
