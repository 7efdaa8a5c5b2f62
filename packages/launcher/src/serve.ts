import { checkAll, checkSettings, processLog, runProcess } from '@tiffin/kit';
import { exitWithParent } from '@tiffin/system';
import { loadComponents, statefulNames } from './components.ts';
import { checkWiring, ownWiring } from './wiring.ts';

/** Node 20's default of 16 MB would copy most of a batch before it is done. deploy/tiffin.service sets it too. */
export const LARGE_YOUNG_HEAP = '--max-semi-space-size=64';

export async function serve(names: string[]): Promise<void> {
  exitWithParent();
  const components = await loadComponents(names);
  const placement = { here: names, stateful: statefulNames() };
  // A copy, because a setting is read only once from each environment.
  const given = { ...process.env };
  const warnings: string[] = [];
  checkAll([() => checkSettings(components, given), () => warnings.push(...checkWiring(placement, given))]);
  for (const warning of warnings) processLog({ env: given }).warn(warning);
  Object.assign(process.env, ownWiring(placement, given));
  await runProcess(components);
}
