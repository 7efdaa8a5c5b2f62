import { PanelBuilder as BarGauge } from '@grafana/grafana-foundation-sdk/bargauge';
import * as common from '@grafana/grafana-foundation-sdk/common';
import { ThresholdsConfigBuilder, ThresholdsMode } from '@grafana/grafana-foundation-sdk/dashboard';
import { DataqueryBuilder } from '@grafana/grafana-foundation-sdk/prometheus';
import { PanelBuilder as Stat } from '@grafana/grafana-foundation-sdk/stat';
import { PanelBuilder as TimeSeries } from '@grafana/grafana-foundation-sdk/timeseries';

export const DATA_SOURCE = { type: 'prometheus', uid: '${datasource}' };

export type Panel = TimeSeries | Stat | BarGauge;

interface Content {
  readonly title: string;
  readonly description: string;
  /** Grafana's ID of the unit. */
  readonly unit: 'short' | 'locale' | 's' | 'bytes' | 'ops' | 'reqps' | 'percentunit';
  readonly query: string;
  /** Names a series, with `{{label}}` for a label's value. */
  readonly legend: string;
}

function fill(panel: Panel, { title, description, unit, query, legend }: Content, when: 'range' | 'instant'): void {
  const target = new DataqueryBuilder().refId('A').datasource(DATA_SOURCE).expr(query).legendFormat(legend)[when]();
  panel.title(title).description(description).unit(unit).min(0).datasource(DATA_SOURCE).withTarget(target);
}

/** `base`, and `color` from `value` up. */
const colors = (base: string, ...steps: { value: number; color: string }[]): ThresholdsConfigBuilder =>
  new ThresholdsConfigBuilder().mode(ThresholdsMode.Absolute).steps([{ value: null, color: base }, ...steps]);

const lastValue = (): common.ReduceDataOptionsBuilder => new common.ReduceDataOptionsBuilder().calcs(['lastNotNull']);

/** A line for each series, over time. */
export function graph(content: Content): Panel {
  const panel = new TimeSeries()
    .fillOpacity(10)
    .legend(new common.VizLegendOptionsBuilder().showLegend(true).placement(common.LegendPlacement.Bottom))
    .tooltip(
      new common.VizTooltipOptionsBuilder().mode(common.TooltipDisplayMode.Multi).sort(common.SortOrder.Descending),
    );
  fill(panel, content, 'range');
  return panel;
}

/** A number for each series, as it is now. It is red from `redFrom` up, or under `redBelow`. */
export function tiles({ redFrom, redBelow, ...content }: Content & { redFrom?: number; redBelow?: number }): Panel {
  const panel = new Stat()
    .reduceOptions(lastValue())
    .textMode(common.BigValueTextMode.ValueAndName)
    .graphMode(common.BigValueGraphMode.None)
    .thresholds(colors('text'));
  if (redFrom !== undefined) panel.thresholds(colors('green', { value: redFrom, color: 'red' }));
  if (redBelow !== undefined) panel.thresholds(colors('red', { value: redBelow, color: 'green' }));
  fill(panel, content, 'instant');
  return panel;
}

/** A bar for each series, as it is now. */
export function bars(content: Content): Panel {
  const panel = new BarGauge()
    .reduceOptions(lastValue())
    .orientation(common.VizOrientation.Horizontal)
    .displayMode(common.BarGaugeDisplayMode.Basic)
    .thresholds(colors('blue'));
  fill(panel, content, 'instant');
  return panel;
}
