import { cdcProjects, embeddedProject } from './test/support/stack-projects.js';

const options = { suites: ['acceptance/{*-order,isolation}'], settings: { TIFFIN_ORDER_SAGA: 'choreography' } };

export default { testTimeout: 120_000, maxWorkers: 1, projects: [embeddedProject(options), ...cdcProjects(options)] };
