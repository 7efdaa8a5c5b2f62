#!/usr/bin/env bash
# Builds the Dockerfiles of the checkout, the first release and a new app, and puts every image into $CLUSTER_DIR/images.
set -euo pipefail
cd "$(dirname "$0")/../.."
buildah=test/cluster/buildah.sh

# build NAME CONTEXT OPTIONS...
build() {
  echo "Building $1..." >&2
  "$buildah" build --pull-never --network host --tag "docker.io/library/$1" "${@:3}" "$2" >"$CLUSTER_DIR/build.log" 2>&1 ||
    { cat "$CLUSTER_DIR/build.log" >&2 && return 1; }
}

read -r version commit <.ci/releases
release=$CLUSTER_DIR/releases/$version
mkdir -p "$release"
git archive "$commit" | tar --extract --directory "$release"
"$buildah" inspect --type image "docker.io/library/tiffin:$version" >/dev/null 2>&1 || build "tiffin:$version" "$release"
build tiffin:dev .
# What Tilt runs.
build tiffin-gateway:dev . --target dev --build-arg SERVICE=gateway
node bin/tiffin.js new app "$CLUSTER_DIR/hotel" >/dev/null
build hotel:dev "$CLUSTER_DIR/hotel"

for name in docker.io/library/{tiffin:"$version",tiffin:dev,hotel:dev,tiffin-gateway:dev} localhost/{pause,postgres,kafka,connect,prometheus}:stand-in; do
  # buildah's own push would compress the layer that they share, once for each.
  skopeo copy --quiet --dest-oci-accept-uncompressed-layers \
    "containers-storage:[overlay@$CLUSTER_TOOLS/store+$CLUSTER_TOOLS/run]$name" "oci:$CLUSTER_DIR/images:$name"
done
"$buildah" rmi --prune >/dev/null
