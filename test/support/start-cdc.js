import { startSharedStack } from './shared-stack.js';

export default (_, { globals }) => startSharedStack('cdc', ['--cdc'], globals.STACK_SETTINGS);
