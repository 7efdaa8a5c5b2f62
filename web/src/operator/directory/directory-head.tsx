import type { ReactNode } from 'react';
import type { Filters } from '../address/address.ts';
import { SearchBox } from '../address/search-box.tsx';
import { Views } from '../address/views.tsx';

interface HeadProps<Name extends string> {
  title: string;
  /** What the search looks in. */
  hint: string;
  /** The button that makes a new one. */
  create: ReactNode;
  views: Record<string, Filters<Name | 'report'>>;
  filters: Filters<Name | 'search' | 'report'>;
  onFilter: (filters: Filters<Name | 'search' | 'report'>) => void;
}

/** The top of a list of stores, riders, customers or coupons. A view that is a `report` cannot be searched. */
export function DirectoryHead<Name extends string>(props: HeadProps<Name>): ReactNode {
  const { title, hint, create, views, filters, onFilter } = props;
  return (
    <>
      <div className="row spread">
        <div className="row">
          <h1>{title}</h1>
          {create}
        </div>
        <SearchBox
          label={`Search ${title.toLowerCase()}`}
          hint={hint}
          value={filters.search}
          onSearch={(search) => onFilter({ ...filters, report: '', search })}
        />
      </div>
      <Views<Filters<string>>
        views={views}
        filters={{ ...filters, search: '', month: '' }}
        onFilter={(view) => onFilter({ ...view, search: view.report ? '' : filters.search } as typeof filters)}
      />
    </>
  );
}
