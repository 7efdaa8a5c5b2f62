import { writeFileSync } from 'node:fs';
import { files } from './files.ts';

for (const [name, text] of Object.entries(files)) writeFileSync(`observability/dashboards/${name}`, text);
