export { checkContracts, writeContracts } from './contracts/command.ts';
export { coupling } from './coupling/command.ts';
export { newApp } from './new-app/command.ts';
export { newService } from './new-service/command.ts';
export type { NewService, ServiceNames } from './new-service/notes-service.ts';
