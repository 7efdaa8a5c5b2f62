// The saga as a DBOS workflow of plain steps, which is its fastest form. Its system database is on the same server.
import { DBOS } from '@dbos-inc/dbos-sdk';

export async function start({ createOrder, createDatabase }) {
  const workflow = DBOS.registerWorkflow(
    (order) =>
      createOrder(
        order,
        (name, step) => DBOS.runStep(step, { name }),
        (steps) => Promise.all(steps),
      ),
    {
      name: 'createOrder',
    },
  );
  DBOS.setConfig({
    name: 'bench',
    systemDatabaseUrl: await createDatabase('dbos_system'),
    systemDatabasePoolSize: 16,
    runAdminServer: false,
    enableOTLP: false,
    tracingEnabled: false,
    logLevel: 'error',
  });
  await DBOS.launch();
  return {
    concurrency: 64,
    parts: [],
    run: (order) => DBOS.withNextWorkflowID(`order-${order.id}`, () => workflow(order)),
    stop: () => DBOS.shutdown(),
  };
}
