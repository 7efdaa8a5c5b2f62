import type { ReactNode } from 'react';
import { SAMPLE_MS, SAMPLES } from './vitals.ts';

interface ChartProps {
  title: string;
  /** The figure for the whole window. */
  summary: string;
  values: (number | null)[];
  format: (value: number) => string;
}

const HEIGHT = 100;

/** A bar per sample, newest on the right. The baseline is drawn only where something was measured. */
export function Chart({ title, summary, values, format }: ChartProps): ReactNode {
  const peak = Math.max(0, ...values.map((value) => value ?? 0));
  return (
    <figure className="card chart">
      <figcaption className="row spread">
        <strong>{title}</strong>
        <span className="numeric">{summary}</span>
      </figcaption>
      <small>Peak {values.some((value) => value !== null) ? format(peak) : '–'}</small>
      <svg
        viewBox={`0 0 ${SAMPLES} ${HEIGHT}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`${title}: ${summary}`}
      >
        {values.map((value, index) => {
          if (value === null) return null;
          const height = Math.max(2, peak && (HEIGHT * value) / peak);
          return (
            <rect key={index} x={SAMPLES - values.length + index} y={HEIGHT - height} width={0.8} height={height}>
              <title>{format(value)}</title>
            </rect>
          );
        })}
      </svg>
      <small className="row spread" aria-hidden>
        <span>{(SAMPLES * SAMPLE_MS) / 60_000} min ago</span>
        <span>now</span>
      </small>
    </figure>
  );
}
