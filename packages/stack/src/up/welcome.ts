import { join } from 'node:path';
import { localUrl } from '@tiffin/system';
import type { Plan } from '../plan/environment.ts';
import type { Transport } from '../plan/layout.ts';

const MESSAGES: Record<Transport, string> = {
  embedded: 'in one process (--cdc runs Debezium and Kafka)',
  kafka: 'through Debezium and Kafka',
  relay: "through each service's relay and Kafka",
};

export function welcomeText({ ports, dataFolder, transport, standIns }: Plan, whatToTry: string | undefined): string {
  const url = localUrl(ports.public);
  const rows: [string, string][] = [
    ...(standIns?.welcome ?? []),
    ['API docs', `${url}/api/docs`],
    ['Messages', MESSAGES[transport]],
    ['Logs', join(dataFolder, 'logs')],
  ];
  const facts = rows.map(([heading, text]) => `  ${heading.padEnd(11)}${text}`).join('\n');
  return [`Tiffin is ready at ${url}`, facts, whatToTry, 'Ctrl-C stops it.'].filter(Boolean).join('\n\n');
}
