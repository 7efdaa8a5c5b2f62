import { runProcess } from '@tiffin/kit';
import { hasDatabase, loadComponents } from '../components.ts';
import { monitorOf } from '../monitor/monitor.ts';
import { exitWithParent } from '../processes/exit-with-parent.ts';

export async function monitor(): Promise<void> {
  exitWithParent();
  await runProcess([monitorOf((await loadComponents()).filter(hasDatabase))]);
}
