import { startSharedStack } from './shared-stack.js';

export default (_, { globals }) => startSharedStack('embedded', [], globals.STACK_SETTINGS);
