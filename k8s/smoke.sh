#!/usr/bin/env bash
# Creates a kind cluster, installs both charts, places an order and fetches each dashboard from Grafana.
# Needs docker, kind, helm, kubectl, curl and jq. KEEP=1 leaves the cluster running.
set -euo pipefail
cd "$(dirname "$0")/.."

cluster=tiffin-smoke
work=$(mktemp -d)
export KUBECONFIG=$work/kubeconfig
forwards=()

finish() {
  local status=$?
  for pid in "${forwards[@]}"; do kill "$pid" 2>/dev/null || true; done
  if [ "$status" != 0 ]; then
    kubectl get pods || true
    kubectl logs --selector app.kubernetes.io/instance --prefix --tail 30 || true
  fi
  if [ -n "${KEEP:-}" ]; then
    echo "The cluster is still running: export KUBECONFIG=$KUBECONFIG"
  else
    kind delete cluster --name "$cluster"
    rm -rf "$work"
  fi
}

# wait_for WHAT COMMAND...
wait_for() {
  for _ in $(seq 120); do
    if "${@:2}" >/dev/null; then return; fi
    sleep 1
  done
  echo "Gave up waiting for $1" >&2
  return 1
}

# forward SERVICE PORT: sets $address.
forward() {
  kubectl port-forward "service/$1" ":$2" >"$work/$1" &
  forwards+=($!)
  wait_for "a port forward to $1" grep -q 127.0.0.1 "$work/$1"
  address=http://$(grep -om1 '127.0.0.1:[0-9]*' "$work/$1")
}

# api METHOD PATH [BODY]
api() {
  curl --silent --show-error --fail-with-body --request "$1" "$gateway/api$2" ${3:+--data "$3"} \
    --header "Authorization: Bearer $token" --header 'Idempotency-Key: smoke'
}

is_approved() { api GET "/orders/$1" | jq --exit-status '.state == "APPROVED"'; }

grafana() { curl --silent --show-error --fail --user "admin:$password" "$dashboards/api$1"; }

has_metrics() {
  grafana '/datasources/proxy/uid/prometheus/api/v1/query?query=tiffin_sagas_total' |
    jq --exit-status 'any(.data.result[]; .value[1] != "0")'
}

kind create cluster --name "$cluster" --config k8s/kind.yaml --wait 2m
trap finish EXIT
docker build --tag tiffin:dev .
kind load docker-image tiffin:dev --name "$cluster"
kubectl apply --filename k8s/namespace.yaml
kubectl config set-context --current --namespace tiffin
helm install tiffin-infra charts/tiffin-infra --wait --timeout 10m
helm install tiffin charts/tiffin --values charts/tiffin/values-trial.yaml --wait --wait-for-jobs --timeout 10m
helm test tiffin --logs

forward tiffin-gateway 8080
gateway=$address
token=$(kubectl exec deploy/tiffin-infra-issuer -- tiffin token operator smoke)
api PUT /stores/smoke '{"name": "Smoke test", "address": "1 Test Street", "deliveryFee": 3000, "open": true}'
api PUT /stores/smoke/menu '{"items": [{"id": "rice", "name": "Rice", "price": 10000}]}'
api PUT /consumers/smoke '{"name": "Smoke test"}'
order=$(api POST /orders '{"storeId": "smoke", "lines": [{"itemId": "rice", "quantity": 2}],
  "address": "2 Test Street", "paymentMethod": "pm_card_visa"}' | jq --raw-output .id)
wait_for "the order $order to be approved" is_approved "$order"

forward tiffin-infra-grafana 3000
dashboards=$address
password=$(kubectl get secret tiffin-infra --output 'go-template={{index .data "grafana-password" | base64decode}}')
for file in observability/dashboards/*.json; do
  wait_for "Grafana to load $file" grafana "/dashboards/uid/$(jq --raw-output .uid "$file")"
done
wait_for "Grafana's data source to show the order" has_metrics
printf '\nThe order %s is approved, and Grafana has every dashboard.\n' "$order"
