# kind create cluster --config k8s/kind.yaml && tilt up
NAMESPACE = 'tiffin'
SERVERS = ['tiffin-infra-' + name for name in ['postgres', 'kafka', 'connect']]
BUILD = 'node scripts/build.js'

services = [path.split('/')[1] for path in str(local('ls services/*/package.json', quiet=True)).split()]

# Tilt would hide Grafana's password from the button that prints it. These are trial credentials.
secret_settings(disable_scrub=True)

# A new service changes the lock file.
watch_file('package-lock.json')

# Tilt renders the charts anew at every change, so their credentials come from one seed that stays on this machine.
if not os.path.exists('.tilt/values.yaml'):
    local('umask 077 && mkdir -p .tilt && node -p "\'secrets: { seed: \' + crypto.randomUUID() + \' }\'" > .tilt/values.yaml')

# The build rewrites only the bundles that changed, and each service's image holds only its own.
# The web app is in the gateway's.
local(BUILD, quiet=True)
local_resource('build', BUILD, deps=['packages', 'services', 'web'], ignore=['**/node_modules', '**/*.test.ts'], labels=['tools'])
SHARED = ['package.json', 'package-lock.json', 'bin']
for name in services:
    bundles = ['dist/packages', 'dist/services/' + name]
    docker_build(
        'tiffin-' + name, '.', target='dev', build_args={'SERVICE': name}, only=SHARED + bundles,
        live_update=[sync(path, '/app/' + path) for path in bundles] + [run('touch /app/bin/tiffin.js')],
    )
docker_build('tiffin', '.', only=SHARED + ['scripts', 'packages', 'services', 'web'])

k8s_yaml('k8s/namespace.yaml')
k8s_yaml(helm('charts/tiffin-infra', name='tiffin-infra', namespace=NAMESPACE, values=['.tilt/values.yaml']))
app = helm(
    'charts/tiffin', name='tiffin', namespace=NAMESPACE,
    values=['charts/tiffin/values-trial.yaml', '.tilt/values.yaml'],
    # Live update writes into the container.
    set=['securityContext.readOnlyRootFilesystem=false']
        + ['services.%s.image.repository=tiffin-%s' % (name, name) for name in services],
)
k8s_yaml(app)
job = [it['metadata']['name'] for it in decode_yaml_stream(app) if it and it['kind'] == 'Job'][0]

k8s_resource('tiffin-infra-postgres', labels=['servers'])
k8s_resource('tiffin-infra-kafka', labels=['servers'])
k8s_resource('tiffin-infra-connect', resource_deps=['tiffin-infra-kafka'], labels=['servers'])
k8s_resource('tiffin-infra-prometheus', port_forwards=port_forward(9090, name='Prometheus'), labels=['monitoring'])
k8s_resource(
    'tiffin-infra-grafana', resource_deps=['tiffin-infra-prometheus'],
    port_forwards=port_forward(3000, name='Grafana'), labels=['monitoring'],
)

# These run the whole image, which every edit changes. They start by themselves, and then update when you press them.
for name in ['tiffin-infra-sandbox', 'tiffin-infra-issuer']:
    k8s_resource(name, trigger_mode=TRIGGER_MODE_MANUAL, labels=['servers'])
k8s_resource(job, new_name='provision', resource_deps=SERVERS, trigger_mode=TRIGGER_MODE_MANUAL, labels=['tools'])
k8s_resource('tiffin-monitor', resource_deps=['provision'], trigger_mode=TRIGGER_MODE_MANUAL, labels=['monitoring'])

behind_gateway = ['tiffin-' + name for name in services if name != 'gateway']
for name in behind_gateway:
    k8s_resource(name, resource_deps=['provision', 'tiffin-infra-issuer', 'tiffin-infra-sandbox'], labels=['services'])
k8s_resource(
    'tiffin-gateway', resource_deps=behind_gateway, port_forwards=port_forward(8080, 8080, name='Tiffin'),
    links=[link('http://localhost:8080/api/docs', 'API docs')], labels=['services'],
)

def button(name, command, after):
    local_resource(name, command, resource_deps=[after], auto_init=False, trigger_mode=TRIGGER_MODE_MANUAL, labels=['tools'])

kubectl = ['kubectl', '--context', k8s_context(), '--namespace', NAMESPACE]
in_issuer = kubectl + ['exec', 'deploy/tiffin-infra-issuer', '--']
button('operator token', in_issuer + ['tiffin', 'token', 'operator', 'tilt'], 'tiffin-infra-issuer')
button(
    'demo traffic',
    in_issuer + ['sh', '-c', 'TIFFIN_TOKEN=$(tiffin token operator demo) tiffin demo --url http://tiffin-gateway:8080 --rate 5'],
    'tiffin-gateway',
)
button(
    'grafana password',
    kubectl + ['get', 'secret', 'tiffin-infra', '--output', 'go-template={{index .data "grafana-password" | base64decode}}'],
    'tiffin-infra-grafana',
)
