// A command's package is loaded when the command runs, so that none waits for the others' dependencies. The packages
// whose values are imported here load only Node's own modules.
import type { StackOptions } from '@tiffin/client';
import { DEFAULT_DATA_FOLDER, mintToken } from '@tiffin/data-folder';
import type { StatusOptions } from '@tiffin/monitor';
import type { UpOptions } from '@tiffin/stack';
import { currentApp, errorMessage, EXIT_REFUSED, importFromApp } from '@tiffin/system';
import { Command, Option } from 'commander';
import { notEmpty, remote, wholeNumber } from './arguments.ts';
import { buildApp } from './build-app.ts';
import { prepareApp } from './prepare-app.ts';

const program = new Command('tiffin').description(
  'Runs and operates services that keep consistent through outboxes and sagas',
);

program
  .command('up')
  .description('run every service on this machine, until Ctrl-C')
  .option('--cdc', 'one process per service, with Debezium and Kafka between them (needs Java)', false)
  .addOption(new Option('--relay', 'like --cdc, but the services publish to Kafka themselves').conflicts('cdc'))
  .option('--port <n>', 'the port of the API; 0 picks a free one', wholeNumber(0, 65_535), 8080)
  .option('--data <dir>', 'the folder for data, logs and secrets', notEmpty, DEFAULT_DATA_FOLDER)
  .option('--no-demo', 'add no demo data')
  .option('--replicas <n>', 'processes per service, with --cdc or --relay', wholeNumber(1, 10), 1)
  .action(async (options: UpOptions) => (await import('@tiffin/stack')).up(options));

program
  .command('token')
  .description('print a bearer token for the local stack')
  .argument('<role>', "the caller's role: operator, or any that a route lists", notEmpty)
  .argument('<id>', "the caller's ID", notEmpty)
  .option('--data <dir>', "the stack's data folder", notEmpty, DEFAULT_DATA_FOLDER)
  .action(async (role: string, id: string, { data }: { data: string }) => {
    console.log(await mintToken(data, role, id));
  });

remote(program.command('status'))
  .description('show services, versions, connectors, lag and dead letters; exits with 1 if any is unhealthy')
  .addOption(
    new Option('--namespace <name>', "a release's namespace, in the current kubeconfig context")
      .argParser(notEmpty)
      .conflicts(['data', 'url']),
  )
  .option('--json', 'print JSON')
  .action(async (options: StatusOptions) => (await import('@tiffin/monitor')).status(options));

remote(program.command('rebuild'))
  .description("read the copies of other services' data again from their owners")
  .argument('[services...]', 'only the copies that these services keep')
  .action(async (services: string[], options: StackOptions) =>
    (await import('@tiffin/operations')).rebuild(services, options),
  );

program
  .command('coupling')
  .description('find services that have to be deployed together')
  .argument('<file>', 'a deploy log, as CSV or JSON: time, service, change, and optionally after and rolledBack')
  .option('--json', 'print JSON')
  .action(async (file: string, options: { json?: boolean }) =>
    (await import('@tiffin/devtools')).coupling(file, options),
  );

const contracts = program.command('contracts').description('the messages between services');

contracts
  .command('write', { isDefault: true })
  .description('write asyncapi.json and the catalogue, messages.md, from the code')
  .option('--out <dir>', 'the folder for both', notEmpty, 'docs')
  .action(async (options: { out: string }) => (await import('@tiffin/devtools')).writeContracts(options));

contracts
  .command('check')
  .description('exits with 1 on a change that breaks a subscriber, or that one has not decided on')
  .option('--against <ref>', 'the Git commit whose docs/asyncapi.json is compared with (default: HEAD)', notEmpty)
  .action(async (options: { against?: string }) => (await import('@tiffin/devtools')).checkContracts(options));

const scaffold = program.command('new').description('start an app, or add a service to this one');

scaffold
  .command('app')
  .description('write a project with two services, a saga, tests, a Dockerfile and chart values, and install it')
  .argument('<dir>', 'a folder that is new or empty', notEmpty)
  .action(async (folder: string) => (await import('@tiffin/devtools')).newApp(folder));

scaffold
  .command('service')
  .description('write a working service, with a migration, a route, an event and a test')
  .argument('<name>', 'such as reviews or gift-cards')
  .action(async (name: string) => (await import('@tiffin/devtools')).newService(name));

const deadLetters = program.command('dead-letters').description('messages that a service could not apply');

remote(deadLetters.command('list', { isDefault: true }))
  .description('list them, across services')
  .option('--json', 'print JSON')
  .action(async (options: StackOptions) => (await import('@tiffin/operations')).listDeadLetters(options));

for (const [name, action, description] of [
  ['show', 'showDeadLetter', 'print one with its error and body'],
  ['replay', 'replayDeadLetter', 'try one again, and then the messages that wait behind it'],
  ['discard', 'discardDeadLetter', 'drop one for good, and let the messages behind it through'],
] as const) {
  remote(deadLetters.command(name))
    .description(description)
    .argument('<id>', "the message's ID")
    .option('--service <name>', 'needed where several services hold the same message')
    .action(async (id: string, options: StackOptions) => (await import('@tiffin/operations'))[action](id, options));
}

const calls = program.command('calls').description('outside calls that are held or overdue');

remote(calls.command('list', { isDefault: true }))
  .description('list them, across services')
  .option('--json', 'print JSON')
  .action(async (options: StackOptions) => (await import('@tiffin/operations')).listCalls(options));

remote(calls.command('release'))
  .description('let a held call be sent again, once you know that it was not carried out')
  .argument('<id>', "the call's ID")
  .action(async (id: string, options: StackOptions) => (await import('@tiffin/operations')).releaseCall(id, options));

remote(calls.command('discard'))
  .description('give up a call that cannot succeed, unless it may have moved money')
  .argument('<id>', "the call's ID")
  .action(async (id: string, options: StackOptions) => (await import('@tiffin/operations')).discardCall(id, options));

program
  .command('provision')
  .description('create the databases, topics and connectors on the servers named in the environment')
  .action(async () => (await import('@tiffin/provision')).provisionServers());

program
  .command('resend')
  .description('provision, and send every retained outbox row to Kafka again')
  .option(
    '--data <dir>',
    "a local stack's data folder (default: the servers in the environment, or else .tiffin)",
    notEmpty,
  )
  .action(async (options: { data?: string }) => (await import('@tiffin/stack')).resend(options));

program
  .command('serve')
  .description('run services in this process, with settings from the environment')
  .argument('<names...>', 'the services')
  .action(async (names: string[]) => (await import('@tiffin/launcher')).serve(names));

program
  .command('monitor')
  .description('watch connectors, slots and consumer groups, and repair what fails, with settings from the environment')
  .action(async () => (await import('@tiffin/monitor')).monitor());

program
  .command('issuer')
  .description('serve the public key of TIFFIN_SIGNING_SECRET, for trials without an OIDC provider')
  .action(async () => (await import('@tiffin/stack')).issuer());

try {
  const app = currentApp();
  // bin/tiffin.js builds the marketplace.
  if (!app.isBuiltIn) program.hook('preAction', (_, command) => prepareApp(app, command));
  if (!app.isBuiltIn && app.modules.commands && !process.channel) await buildApp(app);
  (await importFromApp<{ default: (program: Command) => void }>('commands'))?.default(program);
  await program.parseAsync();
} catch (error) {
  // These are mistakes in the code, where the stack trace helps. Any other error's message is meant for the user.
  const isBug = [TypeError, ReferenceError, RangeError, SyntaxError].some((kind) => error instanceof kind);
  console.error(isBug && error instanceof Error ? error.stack : `tiffin: ${errorMessage(error)}`);
  process.exit(error instanceof Error && error.name === 'StartRefused' ? EXIT_REFUSED : 1);
}
