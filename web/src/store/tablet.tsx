import type { ReactNode } from 'react';
import { Link, Route, Switch, useLocation } from 'wouter';
import { api, apiUrl, useApi, useOnReconnect, type Membership, type Store } from '../api/index.ts';
import { ActionButton, Badge, ErrorNote, Loaded, Tabs } from '../ui/index.ts';
import { CanceledNotice, ClosedNotice, RoleNotice, StandingNotice } from './alerts/notices.tsx';
import { Sound } from './alerts/sound.tsx';
import { useTitlePrefix } from './alerts/use-title.ts';
import { useEdits } from './editing/kept-edits.ts';
import { chooseStore, useChosenStore } from './memberships/chosen-store.ts';
import { MyStores } from './memberships/my-stores.tsx';
import { MenuEditor } from './menu/menu-editor.tsx';
import { Stock } from './menu/stock.tsx';
import { Profile } from './profile/profile.tsx';
import { StandingWarning } from './standing-warning.tsx';
import { Statement } from './statement.tsx';
import { Systems } from './systems/systems.tsx';
import { Team } from './team/team.tsx';
import { isCanceled, isNew } from './tickets/board.ts';
import { ShowsPrices } from './tickets/ticket-lines.tsx';
import { Tickets } from './tickets/tickets.tsx';
import { useBoard } from './tickets/use-board.ts';

const OWNERS_TABS = {
  '/menu': 'Menu',
  '/statement': 'Statement',
  '/profile': 'Profile',
  '/team': 'Team',
  '/systems': 'Systems',
};

const CUT_OFF = new Error('New tickets are not arriving. Reconnecting…');

interface TabletProps {
  subject: string;
  /** The one of `memberships` whose store is shown. */
  membership: Membership;
  memberships: Membership[];
  onRefused: () => unknown;
}

function Pages({ store, subject, membership, memberships, onRefused }: TabletProps & { store: Store }): ReactNode {
  const { id, name, open, openNow, closedReason, standing } = store;
  const isOwner = membership.role === 'owner';
  const isRoleNew = useChosenStore(subject)?.isRoleNew;
  const url = apiUrl('/api/stores/{id}', { id });
  const [page] = useLocation();
  const edits = { menu: useEdits(apiUrl('/api/stores/{id}/menu', { id })), profile: useEdits(url) };
  const setOpen = (wanted: boolean): Promise<unknown> =>
    api.put(apiUrl('/api/stores/{id}/open', { id }), { open: wanted });
  const wasClosed = standing === 'active' && closedReason === 'missed_tickets';

  const board = useBoard(id, onRefused);
  const fresh = board.tickets?.filter(isNew) ?? [];
  const canceled = board.tickets?.filter(isCanceled) ?? [];
  const news = [
    fresh.length > 0 && `(${fresh.length}) New ${fresh.length > 1 ? 'orders' : 'order'}`,
    canceled.length > 0 && `${canceled.length} canceled`,
    wasClosed && 'Store closed',
    standing === 'suspended' && 'Suspended',
  ];
  useTitlePrefix(news.filter(Boolean).join(' · '));
  const ticketsTab = <>Tickets {fresh.length > 0 && <span className="tab-count">{fresh.length} new</span>}</>;

  return (
    <div className="stack tablet">
      <div className="row spread">
        <div className="row">
          <h1>{name}</h1>
          {standing === 'active' && <Badge state={openNow ? 'open' : open ? 'outside_opening_hours' : 'closed'} />}
          <StandingWarning standing={standing} />
        </div>
        <div className="row">
          <Sound fresh={fresh} canceled={canceled} />
          <ActionButton action={() => setOpen(!open)}>{open ? 'Close store' : 'Open store'}</ActionButton>
        </div>
      </div>
      <Tabs
        label="Store"
        tabs={{ '/tickets': ticketsTab, '/stock': 'Stock', ...(isOwner && OWNERS_TABS), '/stores': 'My stores' }}
      />
      <ErrorNote error={board.isCutOff ? CUT_OFF : null} />
      {isRoleNew && <RoleNotice role={membership.role} dismiss={() => chooseStore(subject, membership)} />}
      <StandingNotice store={store} isOwner={isOwner} />
      {wasClosed && <ClosedNotice reopen={() => setOpen(true)} />}
      {canceled.length > 0 && <CanceledNotice canceled={canceled} />}
      {Object.entries(edits).map(
        ([what, unsaved]) =>
          isOwner &&
          unsaved &&
          page !== `/${what}` && (
            <p key={what} className="note warn">
              You have <Link href={`/${what}`}>unsaved changes to the {what}</Link>.
            </p>
          ),
      )}
      <Switch>
        <Route path="/stock">
          <Stock storeId={id} />
        </Route>
        <Route path="/stores">
          <MyStores subject={subject} memberships={memberships} />
        </Route>
        {isOwner && (
          <>
            <Route path="/menu">
              <MenuEditor storeId={id} />
            </Route>
            <Route path="/statement">
              <Statement storeId={id} />
            </Route>
            <Route path="/profile">
              <Profile id={id} store={store} />
            </Route>
            <Route path="/team">
              <Team storeId={id} subject={subject} />
            </Route>
            <Route path="/systems">
              <Systems storeId={id} />
            </Route>
          </>
        )}
        <Route>
          <ShowsPrices value={isOwner}>
            <Tickets store={store} board={board} />
          </ShowsPrices>
        </Route>
      </Switch>
    </div>
  );
}

/** One store's screens. Give each store its own `key`, so that nothing of one is left under another. */
export function Tablet(props: TabletProps): ReactNode {
  const query = useApi(apiUrl('/api/stores/{id}', { id: props.membership.storeId }), { everyMs: 5000 });
  useOnReconnect(query.refetch);
  return query.data ? <Pages {...props} store={query.data} /> : <Loaded query={query}>{() => null}</Loaded>;
}
