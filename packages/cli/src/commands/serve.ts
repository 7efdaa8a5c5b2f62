import { runProcess } from '@tiffin/kit';
import { loadComponents } from '../components.ts';
import { exitWithParent } from '../processes/exit-with-parent.ts';

export async function serve(names: string[]): Promise<void> {
  exitWithParent();
  await runProcess(await loadComponents(names));
}
