export {
  GATEWAY,
  hasDatabase,
  loadComponents,
  MONITOR,
  routesOf,
  serviceNames,
  statefulOf,
  unansweredCommands,
} from './components.ts';
export { serve, LARGE_YOUNG_HEAP } from './serve.ts';
export { ownWiring, urlOf } from './wiring.ts';
