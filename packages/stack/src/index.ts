export { claimDataFolder } from './claim-data-folder.ts';
export { issuer } from './issuer.ts';
export { type Plan, serviceEnvironment, type StandIns } from './plan/environment.ts';
export { layOut, portsNeeded, type Shape } from './plan/layout.ts';
export { resend } from './resend/command.ts';
export { run } from './run/command.ts';
export { up } from './up/command.ts';
export type { DemoStack, UpOptions } from './up/local-stack.ts';
export { ownPart, startServices, startStandIns } from './up/start-parts.ts';
