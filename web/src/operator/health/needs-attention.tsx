import { useQueries, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { isFailing } from '../../api/index.ts';
import { listOf, Section } from '../../ui/index.ts';
import { OutsideCalls } from './outside-calls.tsx';
import { examine, unheardServices, type Trouble } from './problems.ts';

/** Nothing is kept from an earlier visit, which would pass for the present. */
const POLLING = { refetchInterval: 5000, gcTime: 0 };

function TroubleNote({ text, page }: Trouble): ReactNode {
  return (
    <p className="note bad words">
      {text} {page && <Link href={page.href}>Open {page.name}</Link>}
    </p>
  );
}

/** It says that all is well only once every service has said so. */
export function NeedsAttention({ services }: { services: string[] }): ReactNode {
  const gateway = useQuery({ ...POLLING, queryKey: ['unheard'], queryFn: unheardServices });
  const results = useQueries({
    queries: services.map((service) => ({
      ...POLLING,
      queryKey: ['health', service],
      queryFn: () => examine(service),
    })),
  });
  const all = results.map((result, index) => ({ service: services[index] ?? '', result }));
  const where = (test: (result: (typeof results)[number]) => boolean): string[] =>
    all.filter(({ result }) => test(result)).map(({ service }) => service);

  const silent = [...where(isFailing), ...(isFailing(gateway) ? ['the gateway'] : [])];
  const awaited = [...where((it) => !it.data && !isFailing(it)), ...(gateway.data ? [] : ['the gateway'])];
  const partial = where(({ data }) => data?.isWhole === false);
  const troubles = [
    ...(silent.length > 0 ? [{ text: `No answer from ${listOf(silent)}. More may be wrong than is shown.` }] : []),
    ...(gateway.data ?? []),
    ...results.flatMap(({ data }) => data?.troubles ?? []),
  ];
  // A gap is named only when nothing else explains it.
  if (troubles.length === 0 && partial.length > 0)
    troubles.push({ text: `Not all could be read of ${listOf(partial)}.` });

  return (
    <>
      <Section title="Needs attention">
        <div role="status" className="stack">
          {troubles.map((trouble) => (
            <TroubleNote key={trouble.text} {...trouble} />
          ))}
          {troubles.length === 0 &&
            (awaited.length > 0 ? (
              <p className="note busy">Asking {listOf(awaited)}…</p>
            ) : (
              <p className="note good">Nothing needs an operator. Answers came from {listOf(services)}.</p>
            ))}
        </div>
      </Section>
      <OutsideCalls
        calls={all.flatMap(({ service, result }) => result.data?.calls.map((call) => ({ ...call, service })) ?? [])}
      />
    </>
  );
}
