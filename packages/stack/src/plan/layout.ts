import { GATEWAY } from '@tiffin/launcher';

/** The values of TIFFIN_TRANSPORT. `kafka` is through Debezium. */
export type Transport = 'embedded' | 'kafka' | 'relay';

export interface ServiceProcess {
  /** Its name as a part: the service's, or `app`. */
  name: string;
  services: string[];
  port: number;
}

/** Which processes a stack has, and their ports. */
export interface Layout {
  transport: Transport;
  ports: Record<(typeof FIXED_PORTS)[number], number>;
  processes: ServiceProcess[];
  /** Unused when embedded. */
  monitorPort: number;
}

export interface Shape {
  services: string[];
  transport: Transport;
  replicas: number;
}

// These come first with every transport, so that the addresses stored in the connectors stay right.
const FIXED_PORTS = ['public', 'postgres', 'standIn', 'kafka', 'controller', 'connect'] as const;

function processesOf({ services, transport, replicas }: Shape): Omit<ServiceProcess, 'port'>[] {
  if (transport === 'embedded') return [{ name: 'app', services }];
  // Only one process can listen on the public port.
  const copiesOf = (name: string): number => (name === GATEWAY ? 1 : replicas);
  return services.flatMap((name) => Array.from({ length: copiesOf(name) }, () => ({ name, services: [name] })));
}

export function portsNeeded(shape: Shape): number {
  return FIXED_PORTS.length + processesOf(shape).length + 1;
}

/** `publicPort` 0 takes one of the free ports too. */
export function layOut(shape: Shape, firstFreePort: number, publicPort: number): Layout {
  const fixed = Object.fromEntries(FIXED_PORTS.map((name, index) => [name, firstFreePort + index])) as Layout['ports'];
  return {
    transport: shape.transport,
    ports: { ...fixed, public: publicPort || fixed.public },
    processes: processesOf(shape).map((process, index) => ({
      ...process,
      port: firstFreePort + FIXED_PORTS.length + index,
    })),
    monitorPort: firstFreePort + portsNeeded(shape) - 1,
  };
}
