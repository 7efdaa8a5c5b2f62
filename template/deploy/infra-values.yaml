# Values for the chart in node_modules/tiffin/helm/tiffin-infra: servers for a trial, without TLS or backups.
marketplace: false
images: { tiffin: 'my-app:dev' }
tiffinRelease: my-app
