import type { ReactNode } from 'react';
import { Loaded, Section } from '../../ui/index.ts';
import { duration } from '../duration.ts';
import { Chart } from './chart.tsx';
import { NoAnswer, useServices } from './every-service.tsx';
import { NeedsAttention } from './needs-attention.tsx';
import { StuckSagas } from './stuck-sagas.tsx';
import { SAMPLE_MS, sum, useVitals, type Totals } from './vitals.ts';

const meanLagMs = ({ messages, lagSeconds }: Totals): number => (messages > 0 ? (1000 * lagSeconds) / messages : 0);

function Charts({ services }: { services: string[] }): ReactNode {
  const { samples, failing } = useVitals(services);
  const total = sum(samples);
  const counted = (title: string, name: keyof Totals): ReactNode => (
    <Chart
      title={title}
      summary={total ? `${total[name]} in all` : 'Measuring…'}
      values={samples.map((sample) => sample && sample[name])}
      format={String}
    />
  );
  return (
    <>
      <NoAnswer from={failing} />
      <div className="charts">
        <Chart
          title="Message lag"
          summary={total ? (total.messages > 0 ? `${duration(meanLagMs(total))} mean` : 'No messages') : 'Measuring…'}
          values={samples.map((sample) => sample && meanLagMs(sample))}
          format={duration}
        />
        {counted('Duplicates dropped', 'duplicates')}
        {counted('Compensations', 'compensations')}
      </div>
    </>
  );
}

export function HealthPage(): ReactNode {
  return (
    <>
      <h1>Health</h1>
      <Loaded query={useServices()}>
        {(services) => (
          <>
            <NeedsAttention services={services} />
            <StuckSagas />
            <Section title="Messages">
              <p className="muted">
                All services together, measured every {SAMPLE_MS / 1000} seconds while this page is open.
              </p>
              <Charts services={services} />
            </Section>
          </>
        )}
      </Loaded>
    </>
  );
}
