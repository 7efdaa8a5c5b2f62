import * as grafana from '@grafana/grafana-foundation-sdk/dashboard';
import { DATA_SOURCE, type Panel } from './panels.ts';

const GRID_WIDTH = 24;
const ROW_HEIGHT = 8;

/** The panels of a row share its width evenly. */
export function dashboard(name: string, title: string, rows: Panel[][]): grafana.Dashboard {
  const builder = new grafana.DashboardBuilder(`Tiffin: ${title}`)
    .uid(`tiffin-${name}`)
    .description('Generated from observability/src. Changes made in Grafana are lost.')
    .tags(['tiffin'])
    .readonly()
    .time({ from: 'now-1h', to: 'now' })
    .refresh('30s')
    .tooltip(grafana.DashboardCursorSync.Crosshair)
    .link(
      new grafana.DashboardLinkBuilder('Tiffin')
        .type(grafana.DashboardLinkType.Dashboards)
        .tags(['tiffin'])
        .includeVars(true)
        .keepTime(true),
    )
    .withVariable(new grafana.DatasourceVariableBuilder('datasource').label('Data source').type('prometheus'))
    .withVariable(
      new grafana.QueryVariableBuilder('namespace')
        .label('Namespace')
        .datasource(DATA_SOURCE)
        .query('label_values(tiffin_build_info, namespace)')
        .refresh(grafana.VariableRefresh.OnTimeRangeChanged)
        .includeAll(true)
        // Also matches series without the label, as outside Kubernetes.
        .allValue('.*')
        .current({ text: 'All', value: '$__all' }),
    );
  let id = 0;
  for (const row of rows) {
    for (const panel of row)
      builder.withPanel(
        panel
          .id(++id)
          .span(GRID_WIDTH / row.length)
          .height(ROW_HEIGHT),
      );
  }
  return builder.build();
}
