import { findStack, type StackOptions } from '@tiffin/client';
import { DEFAULT_DATA_FOLDER } from '@tiffin/data-folder';
import { clusterReport } from './cluster.ts';
import { localReport } from './local.ts';
import { problemsIn } from './problems.ts';
import { publicApiReport } from './public-api.ts';
import { reportText } from './report-text.ts';
import type { Report } from './report.ts';

export interface StatusOptions extends StackOptions {
  namespace?: string;
  json?: boolean;
}

function reportFor({ namespace, url, data = DEFAULT_DATA_FOLDER }: StatusOptions): Promise<Report> {
  if (namespace !== undefined) return clusterReport(namespace);
  return url === undefined ? localReport(data) : publicApiReport(findStack({ url }));
}

export async function status(options: StatusOptions): Promise<void> {
  const report = await reportFor(options);
  const problems = problemsIn(report);
  const healthy = problems.length === 0;
  const text = options.json ? JSON.stringify({ healthy, ...report, problems }, null, 2) : reportText(report, problems);
  // A request to a frozen part may still be open.
  process.stdout.write(`${text}\n`, () => process.exit(healthy ? 0 : 1));
}
