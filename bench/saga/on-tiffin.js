// The workload as four services on the kit, started by `tiffin up` with its default settings.
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { measure } from '../measure.js';
import { until, withStack } from '../stack.js';
import { verifyOrders } from './workload.js';

const TIFFIN_SERVICES_FOLDER = fileURLToPath(new URL('services', import.meta.url));

export const measureTiffin = ({ cdc, ...phases }) =>
  withStack({ cdc, settings: { TIFFIN_SERVICES_FOLDER } }, async ({ parts, part, sql, tokenOf }) => {
    const headers = { authorization: `Bearer ${await tokenOf('operator', 'bench')}` };
    let placed = 0;
    async function load(shape) {
      const answer = await fetch(`${part('orders').url}/api/load`, {
        method: 'POST',
        headers,
        body: JSON.stringify(shape),
      });
      assert(answer.ok, `The load failed with status ${answer.status}`);
      const report = await answer.json();
      ({ placed } = report);
      return report;
    }
    async function verify() {
      // An undo that is slow to answer does not hold up the order's rejection.
      await until(
        async () => (await sql('orders', 'select from kit.sagas where ended_at is null limit 1')).length === 0,
      );
      return verifyOrders(sql, placed);
    }
    return measure({ parts, load, concurrency: 2048, verify }, phases);
  });
