import { startSharedStack } from './shared-stack.js';

export default () => startSharedStack('cdc', ['--cdc']);
