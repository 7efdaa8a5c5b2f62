import type { ReactNode } from 'react';
import { Button } from '../../ui/index.ts';

type Given = Partial<Record<string, string>>;

const inUse = (filters: Given): string =>
  JSON.stringify(
    Object.entries(filters)
      .flatMap(([name, value]) => (value ? `${name}=${value}` : []))
      .sort(),
  );

interface ViewsProps<Filters> {
  views: Record<string, Filters>;
  filters: Filters;
  onFilter: (filters: Filters) => void;
}

/** Named sets of filters. The one that is in force is shown as pressed. */
export function Views<Filters extends Given>({ views, filters, onFilter }: ViewsProps<Filters>): ReactNode {
  return (
    <div className="row views" role="group" aria-label="Views">
      {Object.entries(views).map(([name, view]) => (
        <Button key={name} aria-pressed={inUse(view) === inUse(filters)} onClick={() => onFilter(view)}>
          {name}
        </Button>
      ))}
    </div>
  );
}
