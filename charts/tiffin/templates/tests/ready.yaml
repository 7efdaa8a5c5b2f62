{{- $it := list . "test" }}
{{- $expected := dict }}
{{- range $name, $hasDatabase := include "tiffin.deployed" . | fromJson }}
  {{- $_ := set $expected (printf "http://%s:9000/readyz" (include "tiffin.name" (list $ $name))) 200 }}
  {{- if $hasDatabase }}{{ $_ := set $expected (printf "http://%s:8080/api/dead-letters/%s" (include "tiffin.name" (list $ "gateway")) $name) 401 }}{{ end }}
{{- end }}
# Every service has its database and its consumer group, and asks for a token when the gateway reaches it.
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
