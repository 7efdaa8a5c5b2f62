import type { Tx } from '../core/tx.ts';
import { counter, storedGauge, timing } from '../core/metrics.ts';
import type { Service } from '../core/service.ts';
import { stagesOf } from './definition.ts';
import { registeredFor } from './registry.ts';
import type { SagaRow } from './saga-table.ts';

const ended = counter('tiffin_sagas_total', 'Sagas that have ended.', ['saga', 'outcome']);
const took = timing('tiffin_saga_duration_seconds', 'From the start of a saga to its end.', ['saga']);
const undone = counter('tiffin_compensations_total', 'Steps undone, and why.', ['saga', 'step', 'reason']);

export function countEnd(tx: Tx, { name, state, startedAt }: SagaRow): void {
  tx.afterCommit(() => {
    ended(tx.service, { saga: name, outcome: state.phase });
    took(tx.service, { saga: name }, Date.now() - startedAt);
  });
}

export function countCompensation(tx: Tx, { name, state }: SagaRow, step: string): void {
  tx.afterCommit(() => undone(tx.service, { saga: name, step, reason: state.failure?.reason ?? 'unknown' }));
}

/** A series that first appears at 1 shows no increase, so each that a definition can give starts at zero. */
export function zeroSagaCounters(service: Service): void {
  for (const definition of registeredFor(service).sagas) {
    const { name: saga, events } = definition;
    for (const outcome of ['completed', 'compensated']) ended(service, { saga, outcome }, 0);
    stagesOf(definition).forEach((stage, index, stages) => {
      for (const { name: step, kind, undo } of stage) {
        const others = stages
          .slice(index)
          .flat()
          .filter(({ name }) => name !== step);
        const reasons = ['timeout', ...others.flatMap(({ run }) => run?.refusals ?? [])];
        if (undo || (events && kind === 'compensatable'))
          for (const reason of reasons) undone(service, { saga, step, reason }, 0);
      }
    });
  }
}

/** As `SAGA STEP`, the steps that are sent together with one that has a timeout of its own. */
const timedSteps = (service: Service): string[] =>
  registeredFor(service).sagas.flatMap((saga) =>
    stagesOf(saga).flatMap((stage) => (stage.some((it) => it.timeoutMs) ? `${saga.name} ${stage[0].name}` : [])),
  );

/**
 * A start that lies ahead counts by its distance, so that it cannot hide a saga that is stuck. A saga that is within
 * an extended wait, or a step's own timeout, is not stuck, however old.
 */
export const oldestSagaGauge = storedGauge(
  'tiffin_oldest_running_saga_seconds',
  'The age of the oldest saga that has not ended and is not within a wait of its own, or 0.',
  ['saga'],
  (service) => service.db.all`
    select saga, coalesce(max(abs(extract(epoch from now() - started_at))), 0) as value
    from unnest(${registeredFor(service).sagas.map(({ name }) => name)}::text[]) as saga
    left join kit.sagas on name = saga and ended_at is null
      and (state -> 'extension' is null and name || ' ' || coalesce(state -> 'step' ->> 0, state ->> 'step') <> all(${timedSteps(service)}::text[])
           or coalesce((state ->> 'wakeAt')::float8, 0) < ${Date.now()})
    group by saga`,
);
