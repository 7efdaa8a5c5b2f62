{{- $it := list . "test" }}
{{- $expected := dict (printf "http://%s:8080/api/orders" (include "tiffin.name" (list . "gateway"))) 401 }}
{{- range $name, $_ := include "tiffin.deployed" . | fromJson }}
  {{- $_ := set $expected (printf "http://%s:9000/readyz" (include "tiffin.name" (list $ $name))) 200 }}
{{- end }}
# Every service has its database and its consumer group, and the gateway reaches one, which asks for a token.
apiVersion: v1
kind: Pod
metadata:
  {{- include "tiffin.metadata" $it | nindent 2 }}
  annotations:
    helm.sh/hook: test
spec:
  {{- include "tiffin.pod" $it | nindent 2 }}
  restartPolicy: Never
  containers:
    - {{- include "tiffin.container" $it | nindent 6 }}
      command: [node, --input-type=module, --eval]
      args:
        - |
          for (const [url, expected] of Object.entries({{ toJson $expected }})) {
            const answer = await fetch(url, { signal: AbortSignal.timeout(10_000) });
            console.log(url, answer.status, await answer.text());
            if (answer.status !== expected) process.exitCode = 1;
          }
