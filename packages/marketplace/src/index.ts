export { sandbox } from './sandbox-command.ts';
export { sandboxOf } from './sandbox-part.ts';
