apiVersion: v1
kind: Namespace
metadata:
  name: tiffin
  labels:
    pod-security.kubernetes.io/enforce: restricted
