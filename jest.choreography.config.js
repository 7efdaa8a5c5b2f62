import { cdcProjects, embeddedProject } from './test/support/stack-projects.js';

const suites = ['acceptance/{*-order,isolation,refunds-and-points,erasure}', 'cdc/crashes'];
const settings = { TIFFIN_ORDER_SAGA: 'choreography' };

export default {
  testTimeout: 120_000,
  maxWorkers: 1,
  projects: [embeddedProject({ suites: suites.slice(0, 1), settings }), ...cdcProjects({ suites, settings })],
};
