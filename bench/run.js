// The benchmarks' command line. docs/benchmarks.md has the method and the figures.
import { Command, InvalidArgumentError, Option } from 'commander';
import { compareCheckouts } from './against.js';
import { measureBackOffice } from './backoffice.js';
import { compare, printFigures } from './compare.js';
import { measureDispatch } from './dispatch.js';
import { measureLedger } from './ledger.js';
import { measureIdle } from './idle.js';
import { measureImport } from './import.js';
import { measureGrowth, measureSag } from './orders/growth.js';
import { measureProduct } from './orders/on-product.js';
import { measureMenuBurst, measureWait } from './orders/wait.js';
import { measureOverload } from './overload.js';
import { measurePayoutRuns } from './payout-run.js';
import { measureQuotes } from './quotes.js';
import { installPeers, measurePeer } from './saga/on-peer.js';
import { measureTiffin } from './saga/on-tiffin.js';
import { measureWebhooks } from './webhooks.js';

function upTo(max) {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${max}.`);
  };
}

const program = new Command('npm run bench --').description(
  'Each benchmark starts a stack of its own. They need Linux.',
);

const benchmark = (name, description) =>
  program
    .command(name)
    .description(description)
    .option('--cdc', 'with Debezium and Kafka, instead of embedded')
    .option('--json', 'print JSON as the last line');

const comparison = (name, description) =>
  benchmark(name, description)
    .option('--all', 'both stacks and every variant, beside the peers (needs root)')
    .addOption(new Option('--against <folder>', 'beside another checkout, where npm ci has run').conflicts('all'))
    .option('--runs <n>', 'report the medians of so many runs', upTo(99), 1)
    .option('--warm-up <seconds>', 'of full load, not measured', upTo(240), 10)
    .option('--light <seconds>', 'of 20 orders a second, for latency', upTo(240), 5)
    .option('--seconds <seconds>', 'of full load, for the rate', upTo(240), 15);

async function report({ cdc, all, runs, json }, engines, rateName) {
  if (all) installPeers();
  const own = cdc ? 'cdc' : 'embedded';
  const results = await compare(all ? engines : { [own]: engines[own] }, runs);
  if (!json) return printFigures(results);
  const { perSecond, ...rest } = results[own];
  console.log(JSON.stringify({ [rateName]: perSecond, ...rest, ...(all && { engines: results }) }));
}

comparison('saga', 'a bare Create Order saga on the kit').action((options) => {
  if (options.against) return compareCheckouts('saga', options);
  const { warmUp, light, seconds } = options;
  const phases = { warmUp, light, seconds };
  const engines = {
    'dbos-steps': () => measurePeer('dbos', phases),
    embedded: () => measureTiffin(phases),
    'restate-tuned': () => measurePeer('restate', phases),
    cdc: () => measureTiffin({ ...phases, cdc: true }),
  };
  return report(options, engines, 'sagasPerSecond');
});

comparison('orders', 'the whole product, from a checkout over HTTP to APPROVED')
  .option('--sold-out', 'also the rate with one checkout in ten refused as sold out')
  .action((options) => {
    if (options.against) return compareCheckouts('orders', options);
    const { warmUp, light, seconds, soldOut, all: variants } = options;
    const engines = {
      embedded: () => measureProduct({ warmUp, light, seconds, variants, soldOut }),
      'dbos-steps': () => measurePeer('dbos', { warmUp, seconds }),
      // Its many programs take longer to compile their code than one does.
      cdc: () => measureProduct({ warmUp: 3 * warmUp, light, seconds, variants, soldOut, cdc: true }),
    };
    return report(options, engines, 'ordersPerSecond');
  });

const print = ({ json }, figures) => (json ? console.log(JSON.stringify(figures)) : console.table(figures));

benchmark('wait', "one customer's wait for APPROVED, alone and among 20 orders a second, and the idle CPU")
  .option('--against <folder>', 'in turns with another checkout, which has been built')
  .option('--runs <n>', 'report the medians of so many runs', upTo(99), 1)
  .action(async ({ against, runs, ...options }) => {
    const other = against && { other: () => measureWait({ ...options, checkout: against }) };
    print(options, await compare({ ...other, this: () => measureWait(options) }, runs));
  });

benchmark('menu-burst', "one customer's wait while another store saves a 1.9 MB menu 15 times at once")
  .option('--runs <n>', 'report the medians of so many runs', upTo(99), 1)
  .action(async (options) => print(options, await compare({ this: () => measureMenuBurst(options) }, options.runs)));

benchmark('growth', 'the rate of orders with 100,000 and 1,000,000 stored').action(async (options) =>
  print(options, await measureGrowth(options)),
);

benchmark('sag', 'the rate of orders after minutes of full load, in turns with a fresh stack')
  .option('--minutes <n>', 'of full load before the turns', upTo(60), 10)
  .action(async (options) => print(options, await measureSag(options)));

benchmark('idle', 'the percentage of a core that a stack uses with nothing to do')
  .option('--warm-up <seconds>', 'after the start, not measured', upTo(600), 60)
  .option('--seconds <seconds>', 'measured', upTo(600), 30)
  .action(async (options) => print(options, await measureIdle(options)));

benchmark(
  'quotes',
  'a quote on a menu of 2,000 dishes beside one of 20, and the refusal of a menu past the limit',
).action(async (options) => print(options, await measureQuotes(options)));

benchmark('dispatch', 'how soon a freed rider has a job, with 2,000 riders and 5,000 waiting orders').action(
  async (options) => print(options, await measureDispatch(options)),
);

benchmark('webhooks', "how soon a store's webhook arrives, with and without 50 receivers that hang").action(
  async (options) => print(options, await measureWebhooks(options)),
);

benchmark('ledger', "a balance and a month's trial balance, with 100,000 and 1,000,000 entries").action(
  async (options) => print(options, await measureLedger(options)),
);

benchmark('import', "settlement's memory while it imports 10,000 and 100,000 balance transactions").action(
  async (options) => print(options, await measureImport(options)),
);

program
  .command('overload')
  .description('checkout at three times its capacity')
  .option('--cdc', 'with Debezium and Kafka, instead of embedded')
  .option('--seconds <seconds>', 'of overload', upTo(3600), 60)
  .option('--processor-limit <n>', "the sandbox's requests a second at each endpoint, as the capacity", upTo(10_000))
  .option('--step-timeout <time>', 'of the sagas', '2m')
  .action(measureOverload);

benchmark('payout-run', 'a payout run over 2,000 stores and 500 riders')
  .argument('[orders...]', 'how many each run pays for', [10_000, 100_000])
  .action(async (sizes, options) => print(options, await measurePayoutRuns(sizes.map(Number), options)));

benchmark('backoffice', "a page of the back office's list, and searches, with 1,000,000 orders").action(
  async (options) => print(options, await measureBackOffice(options)),
);

await program.parseAsync().catch((error) => program.error(error.stack));
