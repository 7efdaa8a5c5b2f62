# Made here, so that the monitor needs no right to create one.
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  {{- include "tiffin.metadata" (list . "monitor") | nindent 2 }}
