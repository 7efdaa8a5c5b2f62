import { money } from './money.ts';
import { overview } from './overview.ts';
import { pipeline } from './pipeline.ts';
import { sagas } from './sagas.ts';

/** The text of each file in observability/dashboards, by its name. */
export const files = Object.fromEntries(
  Object.entries({ overview, pipeline, sagas, money }).map(([name, dashboard]) => [
    `${name}.json`,
    `${JSON.stringify(dashboard, null, 2)}\n`,
  ]),
);
