import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, parseAllDocuments } from 'yaml';
import { describeWith } from '../support/programs.ts';
import { CHECKOUT, cleanUp, run, temporaryFolder } from './up-process.ts';

const TRIAL = '--values=charts/tiffin/values-trial.yaml';
const PRODUCTION = '--values=charts/tiffin/values-production.yaml';
const [CURRENCY, ZONE] = ['--set=settings.TIFFIN_CURRENCY=EUR', '--set=settings.TIFFIN_TIME_ZONE=Europe/Paris'];
const services = readdirSync(join(CHECKOUT, 'services'));
const documents = (text) => parseAllDocuments(text).map((it) => it.toJS());
const render = async (chart, ...args) =>
  documents(await run(['helm', 'template', chart, `charts/${chart}`, ...args], CHECKOUT));
const ofKind = (resources, kind) => resources.filter((it) => it?.kind === kind);
const podOf = (resources, component) =>
  resources.find((it) => it?.spec?.template?.metadata.labels['app.kubernetes.io/component'] === component).spec.template
    .spec;
const envOf = (pod) =>
  Object.fromEntries(
    pod.containers[0].env.map(({ name, value, valueFrom }) => [name, value ?? valueFrom.secretKeyRef?.name]),
  );
/** The Secret that a Pod has at a path. */
function secretAt({ containers, volumes }, path) {
  const mount = containers[0].volumeMounts.find(({ mountPath }) => path.startsWith(`${mountPath}/`));
  return volumes.find(({ name }) => name === mount.name).secret.secretName;
}
const rootFileOf = (url) => new URL(url).searchParams.get('sslrootcert');
const filesIn = (folder) =>
  readdirSync(join(CHECKOUT, folder)).map((name) => readFileSync(join(CHECKOUT, folder, name), 'utf8'));

afterAll(cleanUp);

describeWith(['helm', 'promtool'])('rendering', () => {
  test.each([
    'image.repository',
    'postgres.url',
    'postgres.admin.passwordSecret.name',
    'kafka.brokers',
    'connect.url',
    'oidc.issuer',
    'oidc.audience',
    'stripe.keySecret.name',
    'settings.TIFFIN_CURRENCY',
    'settings.TIFFIN_TIME_ZONE',
  ])('without %s it fails with that name', async (name) => {
    await expect(render('tiffin', TRIAL, `--set=${name}=`)).rejects.toThrow(`${name} is required`);
  });

  test.each([
    ['services.oder.replicas=2', 'services.oder is not a service'],
    ['defaults.replica=2', 'replica'],
    ['stripe.publishableKey=sk_test_1', 'stripe/publishableKey'],
    ['postgres.url=postgres://user:password@db', 'postgres/url'],
    [
      `services.order.existingSecret=mine,services.order.internalTokenSha256=${'a'.repeat(64)}`,
      'cdc-password of order',
    ],
    ['services.order.postgres.caSecret.name=ca', 'services.order.postgres.url is required'],
    ['services.gateway.postgres.url=postgres://db', 'that service has no database'],
    ['postgres.caSecret.name=ca,postgres.caSecret.key=', 'postgres/caSecret/key'],
    ['defaults.postgres.url=postgres://db', 'defaults/postgres'],
    ['services.order.existingSecret=mine', 'services.order.internalTokenSha256 is required'],
  ])('%s is refused', async (setting, message) => {
    await expect(render('tiffin', TRIAL, `--set=${setting}`)).rejects.toThrow(message);
  });

  test('no credential has a default, and a seed gives each its own value every time', async () => {
    const credentials = async (...args) =>
      ofKind([...(await render('tiffin', TRIAL, ...args)), ...(await render('tiffin-infra', ...args))], 'Secret')
        .filter(({ metadata }) => metadata.name !== 'tiffin-connectors')
        .flatMap(({ data }) => Object.values(data));
    const [first, second] = [await credentials(), await credentials()];
    expect(new Set([...first, ...second]).size).toBe(2 * first.length);
    const seed = `--set=secrets.seed=${'s'.repeat(32)}`;
    const seeded = await credentials(seed);
    expect([new Set(seeded).size, await credentials(seed)]).toEqual([first.length, seeded]);
  });

  test('the production values choose no currency or time zone, and every service gets those that are given', async () => {
    await expect(render('tiffin', PRODUCTION, ZONE)).rejects.toThrow('settings.TIFFIN_CURRENCY is required');
    await expect(render('tiffin', PRODUCTION, CURRENCY)).rejects.toThrow('settings.TIFFIN_TIME_ZONE is required');
    for (const { spec } of ofKind(await render('tiffin', PRODUCTION, CURRENCY, ZONE), 'Deployment')) {
      const { env } = spec.template.spec.containers[0];
      expect(env).toContainEqual({ name: 'TIFFIN_CURRENCY', value: 'EUR' });
      expect(env).toContainEqual({ name: 'TIFFIN_TIME_ZONE', value: 'Europe/Paris' });
    }
  });

  test('the production values ship the alerts and dashboards, and name Secrets that their servers make', async () => {
    const resources = await render('tiffin', PRODUCTION, CURRENCY, ZONE);
    const groups = filesIn('observability/rules').flatMap((text) => parse(text).groups);
    expect(ofKind(resources, 'PrometheusRule')[0].spec.groups).toEqual(groups);
    const dashboards = resources.find((it) => it?.metadata.name === 'tiffin-dashboards');
    expect(Object.values(dashboards.data)).toEqual(filesIn('observability/dashboards'));
    expect(ofKind(resources, 'HorizontalPodAutoscaler')).toHaveLength(services.length);

    const users = documents(await run(['k8s/production/users.sh'], CHECKOUT)).map(({ metadata }) => metadata.name);
    const wanted = new Set(JSON.stringify(resources).match(/kafka-tiffin-[\w-]+/g));
    expect(new Set(users)).toEqual(wanted.add('kafka-tiffin-connect'));
  });

  test("the production Connect has the database's CA where the connectors look for it", async () => {
    const provision = envOf(podOf(await render('tiffin', PRODUCTION, CURRENCY, ZONE), 'provision'));
    const [{ spec }] = documents(readFileSync(join(CHECKOUT, 'k8s/production/connect.yaml'), 'utf8'));
    const pod = { containers: [spec.template.connectContainer], volumes: spec.template.pod.volumes };
    expect(secretAt(pod, rootFileOf(provision.TIFFIN_CONNECT_DATABASE_URL))).toBe('tiffin-db-ca');
  });

  test("a service's own server changes only that service, the monitor and provisioning", async () => {
    const own = (service) =>
      ['url=postgres://own?sslmode=verify-full', 'caSecret.name=own-ca', 'admin.passwordSecret.name=own-admin'].map(
        (value) => `--set=services.${service}.postgres.${value}`,
      );
    const [before, after] = [
      await render('tiffin', TRIAL),
      await render('tiffin', TRIAL, ...own('order'), ...own('payment')),
    ];
    expect(podOf(after, 'kitchen')).toEqual(podOf(before, 'kitchen'));
    for (const component of ['order', 'monitor', 'provision']) {
      const pod = podOf(after, component);
      expect(secretAt(pod, rootFileOf(envOf(pod).TIFFIN_ORDER_DATABASE_URL))).toBe('own-ca');
      expect(JSON.stringify(pod).includes('own-admin')).toBe(component === 'provision');
    }
    const provision = envOf(podOf(after, 'provision'));
    expect(provision).toMatchObject({
      TIFFIN_PAYMENT_DATABASE_URL: provision.TIFFIN_ORDER_DATABASE_URL,
      TIFFIN_DATABASE_ADMIN_PASSWORD: 'tiffin-infra',
      TIFFIN_ORDER_DATABASE_ADMIN_USER: 'postgres',
      TIFFIN_ORDER_DATABASE_ADMIN_PASSWORD: 'own-admin',
      TIFFIN_ORDER_CONNECT_DATABASE_URL: 'postgres://own?sslmode=verify-full&sslrootcert=/mnt/own-ca/ca.crt',
    });
  });

  test("the gateway and the audit's job get the audience, which Auth0 must be asked for", async () => {
    const resources = await render('tiffin', TRIAL, '--set=oidc.audience=api,audit.enabled=true');
    const job = ofKind(resources, 'CronJob')[0].spec.jobTemplate.spec.template.spec;
    for (const pod of [podOf(resources, 'gateway'), job]) expect(envOf(pod).TIFFIN_JWT_AUDIENCE).toBe('api');
  });

  test('the gateway gets the publishable key, the listed origins and the sandbox', async () => {
    const values = '--set=stripe.publishableKey=pk_test_1,corsOrigins={https://a.example,https://b.example}';
    expect(envOf(podOf(await render('tiffin', TRIAL, values), 'gateway'))).toMatchObject({
      TIFFIN_STRIPE_PUBLISHABLE_KEY: 'pk_test_1',
      TIFFIN_CORS_ORIGINS: 'https://a.example,https://b.example',
      TIFFIN_SANDBOX_URL: 'http://tiffin-infra-sandbox:8080',
    });
    const production = await render('tiffin', PRODUCTION, CURRENCY, ZONE);
    expect(envOf(podOf(production, 'gateway'))).not.toHaveProperty('TIFFIN_SANDBOX_URL');
    expect(envOf(podOf(production, 'settlement'))).toMatchObject({ TIFFIN_PUBLIC_URL: 'https://api.example.com' });
  });

  test('only the notification service gets the SMTP login and the allowed hosts, and its egress can be limited', async () => {
    const smtp = '--set=mail.smtpUrlSecret.name=smtp';
    await expect(render('tiffin', TRIAL, smtp)).rejects.toThrow('mail.from is required');
    const more = '--set=mail.from=a@example.com,webhooks.allow={till.lan,pos.lan:81}';
    const egress = '--set-json=networkPolicy.notificationEgress={"enabled":true,"also":[{"ports":[{"port":25}]}]}';
    const resources = await render('tiffin', TRIAL, smtp, more, egress);
    expect(envOf(podOf(resources, 'notification'))).toMatchObject({
      TIFFIN_SMTP_URL: 'smtp',
      TIFFIN_MAIL_FROM: 'a@example.com',
      TIFFIN_WEBHOOK_ALLOW: 'till.lan,pos.lan:81',
    });
    expect(JSON.stringify(resources).match(/TIFFIN_SMTP_URL/g)).toHaveLength(1);
    const [policy] = ofKind(resources, 'NetworkPolicy').filter(({ spec }) => spec.egress);
    expect(policy.spec.podSelector.matchLabels['app.kubernetes.io/component']).toBe('notification');
    expect(policy.spec.egress.at(-1)).toEqual({ ports: [{ port: 25 }] });
  });

  test('a release that reuses values from before mail and webhooks gets the service, with mail off', async () => {
    const old = '--set=mail=null,webhooks=null,networkPolicy.notificationEgress=null';
    const env = envOf(podOf(await render('tiffin', TRIAL, old), 'notification'));
    expect(env.TIFFIN_NOTIFICATION_DATABASE_PASSWORD).toBe('tiffin-notification');
    expect(Object.keys(env).filter((name) => /SMTP|MAIL|WEBHOOK/.test(name))).toEqual([]);
  });

  test('the relay needs no Connect, and each new text in provision.resend makes a Job that resends', async () => {
    const relay = (...args) => render('tiffin', TRIAL, '--set=transport=relay,connect.url=', ...args);
    const resources = await relay();
    expect(JSON.stringify(resources)).not.toContain('TIFFIN_CONNECT_URL');
    const [{ spec }] = ofKind(resources, 'Deployment');
    expect(spec.template.spec.containers[0].env).toContainEqual({ name: 'TIFFIN_TRANSPORT', value: 'relay' });
    const [first] = ofKind(await relay('--set=provision.resend=a'), 'Job');
    const [second] = ofKind(await relay('--set=provision.resend=b'), 'Job');
    expect(first.spec.template.spec.containers[0].args).toEqual(['resend']);
    expect(first.metadata.name).not.toBe(second.metadata.name);
  });

  test('a large number is never written with an exponent', async () => {
    const file = join(temporaryFolder(), 'values.yaml');
    writeFileSync(file, 'settings: { TIFFIN_X: 10000000 }');
    const [{ spec }] = ofKind(await render('tiffin', TRIAL, `--values=${file}`), 'Deployment');
    expect(spec.template.spec.containers[0].env).toContainEqual({ name: 'TIFFIN_X', value: '10000000' });
    writeFileSync(file, 'image: { tag: 1234567 }');
    await expect(render('tiffin', TRIAL, `--values=${file}`)).rejects.toThrow('put it in quotes');
  });

  test("the trial's Prometheus configuration is valid, with every rule file", async () => {
    const folder = temporaryFolder();
    const { data } = ofKind(await render('tiffin-infra'), 'ConfigMap').find((it) => it.data['prometheus.yml']);
    for (const [name, text] of Object.entries(data)) writeFileSync(join(folder, name), text);
    // Debian builds Prometheus without Kubernetes discovery.
    writeFileSync(join(folder, 'prometheus.yml'), data['prometheus.yml'].replace(/ +kubernetes_sd_configs:\n.*\n/, ''));
    const report = await run(['promtool', 'check', 'config', 'prometheus.yml'], folder);
    expect(report).toContain(`${filesIn('observability/rules').length} rule files found`);
  });
});

describeWith(['kubectl'])('the production manifests', () => {
  test('a restored cluster reads the archive that the lost one wrote, and writes another', async () => {
    const [cluster, patch] = ['k8s/production/postgres.yaml', 'k8s/production/recovery/from-backup.yaml'];
    const options = ['--local', '--type=merge', '--output=yaml', `--filename=${cluster}`, `--patch-file=${patch}`];
    const restored = parse(await run(['kubectl', 'patch', ...options], CHECKOUT)).spec;
    const lost = parse(readFileSync(join(CHECKOUT, cluster), 'utf8')).spec;
    const source = restored.externalClusters.find(({ name }) => name === restored.bootstrap.recovery.source);
    expect(source.plugin.parameters).toEqual(lost.plugins[0].parameters);
    expect(restored.plugins[0].parameters.serverName).not.toBe(source.plugin.parameters.serverName);
  });
});

describeWith(['tilt', 'helm'])('Tilt', () => {
  test('the Tiltfile evaluates, each service syncs only its own bundle, and every path exists', async () => {
    const { Manifests: all, Error: error } = JSON.parse(await run(['tilt', 'alpha', 'tiltfile-result'], CHECKOUT));
    expect(error).toBeNull();
    const named = (name) => all.find(({ Name }) => Name === name);
    for (const name of services) {
      const synced = named(`tiffin-${name}`).ImageTargets[0].LiveUpdateSpec.syncs.map(({ localPath }) => localPath);
      expect(synced).toEqual(['dist/packages', `dist/services/${name}`]);
    }
    expect(named('tiffin-order').ResourceDependencies).toContain('provision');
    expect(all.flatMap((it) => it.ResourceDependencies ?? []).filter((name) => !named(name))).toEqual([]);

    const contexts = all.flatMap((it) => it.ImageTargets ?? []).flatMap((it) => it.BuildDetails.contextIgnores);
    const included = contexts.flatMap(({ patterns = [] }) => patterns).filter((pattern) => pattern.startsWith('!'));
    const paths = [...included.map((it) => join(CHECKOUT, it.slice(1))), ...named('build').DeployTarget.Deps];
    expect(paths.length).toBeGreaterThan(services.length);
    expect(paths.filter((path) => !existsSync(path))).toEqual([]);
  });
});

describeWith(['shellcheck', 'actionlint'])('linting', () => {
  test('the scripts and the workflow are clean', async () => {
    const listed = await run(
      ['git', 'ls-files', '*.sh', '.ci/run', '.ci/install-tools', 'test/cluster/stand-ins'],
      CHECKOUT,
    );
    const scripts = listed.trim().split('\n');
    expect(await run(['shellcheck', ...scripts], CHECKOUT)).toBe('');
    expect(await run(['actionlint', '.github/workflows/smoke.yaml'], CHECKOUT)).toBe('');
  });
});
