// The commands that know of orders, money or Stripe.
import type { AuditCommandOptions } from '@tiffin/audit';
import { DEFAULT_DATA_FOLDER } from '@tiffin/data-folder';
import type { DemoOptions } from '@tiffin/demo';
import type { DrillOptions } from '@tiffin/drill';
import type { Command } from 'commander';
import { notEmpty, positiveNumber, remote, wholeNumber } from './arguments.ts';
import { addBackupCommands } from './backup-commands.ts';

export default function addCommands(program: Command): void {
  program
    .command('run')
    .description('take real orders on this machine, with your own PostgreSQL, OIDC provider and Stripe account')
    .option('--data <dir>', 'the folder for the generated passwords', notEmpty, DEFAULT_DATA_FOLDER)
    .action(async (options: { data: string }) => (await import('@tiffin/stack')).run(options));

  remote(program.command('demo'))
    .description('show an approved and a compensated order step by step or, with --rate, play mixed traffic')
    .option('--rate <n>', 'orders a second, each played to its end', positiveNumber(1000))
    .option('--orders <n>', "how many in all (default: a minute's worth)", wholeNumber(1, 10_000_000))
    .option('--seed <n>', 'decides what each order does', wholeNumber(0, 2 ** 32), 1)
    .action(async (options: DemoOptions) => (await import('@tiffin/demo')).demo(options));

  remote(program.command('audit'))
    .description('check money, stock and states across services and against Stripe; exits with 1 on a finding')
    .option('--json', 'print JSON')
    .option('--grace <seconds>', 'how long a missing message counts as late', wholeNumber(1, 3600), 30)
    .option('--record', 'store the number of findings, for the metric and its alert')
    .action(async (options: AuditCommandOptions) => (await import('@tiffin/audit')).audit(options));

  addBackupCommands(program);

  program
    .command('drill')
    .description('start a stack of its own, load it, break it and audit it; exits with 1 on a finding')
    .option('--cdc', 'with Debezium, Kafka and two replicas of each service (needs Java)', false)
    .option('--seed <n>', 'decides the orders and the faults', wholeNumber(0, 2 ** 32), 1)
    .option('--orders <n>', 'how many to play (default: 1000, or 2000 with --cdc)', wholeNumber(1, 1_000_000))
    .option('--faults <n>', 'how many to inject (default: 15, or 10 with --cdc)', wholeNumber(0, 10_000))
    .option('--keep', "keep the stack's data and logs")
    .option('--json', 'print JSON')
    .action(async (options: DrillOptions) => (await import('@tiffin/drill')).drill(options));

  program
    .command('sandbox')
    .description('run the Stripe-compatible sandbox, with settings from the environment')
    .action(async () => (await import('@tiffin/marketplace')).sandbox());
}
