import fc from 'fast-check';
import { readDeployLog } from './deploy-log.ts';
import { couplingOf, recurringChanges } from './pairs.ts';
import { timeReader } from './times.ts';

const HEADING = ['time', 'service', 'change', 'after', 'rolledBack'];
const at = (day, hour) => `2026-03-${String(day).padStart(2, '0')} ${hour}:00`;
const days = (count, rowsOf) => Array.from({ length: count }, (_, n) => rowsOf(n + 1)).flat();
const csv = (rows) => [HEADING, ...rows].map((row) => row.join()).join('\n');
const report = (text) => couplingOf(readDeployLog(Buffer.from(text)));
const pairOf = (pairs, ...services) => pairs.find((pair) => pair.services.join() === services.join());

/** Each day order and payment are tied in one of four ways, or on every fifth day in none. */
const TIES = [
  (day) => [
    [at(day, 10), 'order', `o${day}`],
    [at(day, 11), 'payment', `p${day}`],
  ],
  (day) => [
    [at(day, 10), 'order', `both${day}`],
    [at(day, 11), 'payment', `both${day}`],
  ],
  (day) => [
    [at(day, 10), 'order', `o${day}`],
    [at(day, 11), 'payment', `p${day}`, 'order'],
  ],
  (day) => [
    [at(day, 10), 'payment', `p${day}`],
    [at(day, 11), 'order', `o${day}`, `p${day}`],
  ],
  (day) => [
    [at(day, 10), 'order', `o${day}`, '', 'true'],
    [at(day, 11), 'payment', `p${day}`],
    [at(day, 12), 'order', `o${day}`],
  ],
];
const LOG = days(10, (day) => [
  ...TIES[day % 5](day),
  [at(day, 15), 'kitchen', `k${day}`],
  [at(day, 16), 'web', `w${day}`],
]);

test('flags the pair that has to ship together, and not those that only ship daily', () => {
  const pairs = report(csv(LOG));
  expect(pairs[0]).toEqual({ services: ['order', 'payment'], together: 10, forced: 8, flagged: true, tooFew: false });
  expect(pairs.slice(1)).toEqual(Array(5).fill(expect.objectContaining({ together: 10, forced: 0, flagged: false })));
});

test('gives the same report however the log was saved, and in whatever order', () => {
  const shouted = [['Time', 'SERVICE', 'Change', 'After', 'Rolled back'], [], ...LOG, ['', '', '', '', '']];
  const german = (cell) => cell.replace(/^2026-03-(\d\d)/, '$1.03.2026');
  const saved = (delimiter, write) =>
    `\ufeff${shouted.map((row) => row.map(write).join(delimiter)).join('\r\n')}\r\n\r\n`;
  const jsonLines = LOG.map(([time, service, change, after, rolledBack]) =>
    JSON.stringify({
      time: `${time.replace(' ', 'T')}+09:00`,
      service,
      change,
      after: after ? [after] : null,
      rolledBack: !!rolledBack,
    }),
  );
  const clean = report(csv(LOG));
  expect(report(saved(';', (cell) => german(cell).toUpperCase()))).toEqual(clean);
  expect(report(saved(',', (cell) => `"${cell}"`))).toEqual(clean);
  expect(report(saved('\t', (cell) => cell))).toEqual(clean);
  expect(report(`\ufeff${jsonLines.join('\r\n\r\n')}\n`)).toEqual(clean);
  const shuffled = fc.shuffledSubarray(LOG, { minLength: LOG.length });
  fc.assert(
    fc.property(shuffled, (rows) => void expect(report(csv(rows))).toEqual(clean)),
    { seed: 9, numRuns: 20 },
  );
});

describe('an ordinary log gives the verdict of a clean one', () => {
  const clean = report(csv(LOG));
  const changing = (place, change) => LOG.map((row) => row.with(place, change(row[place], row)));
  const quoting = (rows) => csv(rows.map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`)));
  const objects = LOG.map((row) => Object.fromEntries(row.map((cell, place) => [HEADING[place], cell])));

  test.each([
    'N/A',
    'n.a.',
    '#N/A',
    '-',
    '—',
    '?',
    'None',
    'null',
    'no ticket',
    '0',
    '',
    'N/A - config only',
    'n/a (hotfix)',
    '<none>',
    '(blank)',
    'NO-JIRA',
    'TBC',
    '\\N',
  ])('with %j for no change', (none) =>
    expect(report(csv(changing(2, (change) => (/^[kw]/.test(change) ? none : change))))).toEqual(clean),
  );

  test.each(['A, B', 'A B', 'A;B', 'A/B', 'A + B', 'A and B', 'A\nB', '["A","B"]', 'A (B)', 'B: fix it, with A'])(
    'with two tickets as %j',
    (form) => {
      const ticket = (change) => change.replace(/\d+/, '-$&');
      const two = (change, [time, service]) =>
        form.replace('A', ticket(change)).replace('B', `${service}-${time.replaceAll(/\D/g, '')}`);
      const rows = changing(2, two).map((row) => (row[3] ? row.with(3, ticket(row[3])) : row));
      expect(report(quoting(rows))).toEqual(clean);
    },
  );

  test('with a full stop after some names', () =>
    expect(report(csv(changing(1, (service, [time]) => (time.includes('-04 ') ? `${service}.` : service))))).toEqual(
      clean,
    ));

  test('with titles that share words', () =>
    expect(report(csv(changing(2, (change) => (/^[kw]/.test(change) ? `Fix bug ${change}` : change))))).toEqual(clean));

  test('with dates alone, whichever way the days and their rows run', () => {
    const dated = changing(0, (time) => time.slice(0, 10));
    const sortedDown = dated.toSorted(([a], [b]) => b.localeCompare(a));
    for (const rows of [dated, dated.toReversed(), sortedDown]) expect(report(csv(rows))).toEqual(clean);
  });

  test.each(['rollback', 'Rolled back?', 'Reverted', 'Rollback (Y/N)', 'Rollbacks'])('with the heading %s', (heading) =>
    expect(report(csv(LOG).replace('rolledBack', heading).replace('after', 'Depends on'))).toEqual(clean),
  );

  test.each(['Status', 'Deploy status', 'State'])('with rollbacks as a %s', (heading) =>
    expect(report(csv(LOG).replace('rolledBack', heading).replaceAll('true', 'Rolled back'))).toEqual(clean),
  );

  test('with dependencies, and a rollback plan', () => {
    const text = csv(LOG)
      .replace('after,rolledBack', 'Dependencies,Status,Rollback plan')
      .replaceAll('true', 'reverted');
    expect(report(text)).toEqual(clean);
  });

  test.each(['order & payment', 'order + payment', 'order/payment', 'order and payment'])(
    'with %s in a row',
    (both) => {
      const rows = LOG.flatMap((row) =>
        !row[2].startsWith('both') ? [row] : row[1] === 'order' ? [row.with(1, both)] : [],
      );
      expect(report(csv(rows))).toEqual(clean);
    },
  );

  test('with the date and the time of day in two columns', () =>
    expect(report(csv(LOG.toReversed()).replace('time', 'date,time').replaceAll(' ', ','))).toEqual(clean));

  test.each(['Deployments, March 2026\n\n', '[Deploy log]\n', 'sep=,\n'])('under %j', (title) =>
    expect(report(title + csv(LOG))).toEqual(clean),
  );

  test('as a JSON array, with an object as each change', () => {
    const nested = objects.map((it) => ({ ...it, change: { id: it.change, title: 'Fix' } }));
    for (const list of [objects, nested]) expect(report(JSON.stringify(list, null, 2))).toEqual(clean);
  });

  test('with two services in one row', () =>
    expect(report(csv(days(5, (day) => [[at(day, 10), '"a, b"', `c${day}`]])))).toMatchObject([{ forced: 5 }]));
});

test.each([
  ['[hotfix] PAY-12', '[hotfix] ORD-7'],
  ['Add retries and tests', 'Fix totals and tests'],
  ['"PAY-12: tax, update deps"', '"ORD-7: tip, update deps"'],
  ['"Tax, update deps"', '"Tip, update deps"'],
  ['1.4.2+prod', '3.0.1+prod'],
  ['order #12', 'payment #12'],
  ['A-1 utf-8 fix', 'B-1 utf-8 fix'],
  ['release/may-2026-order', 'release/may-2026-payment'],
  ['2026/045', '2026/046'],
  ['own-3-order', 'own-3-payment'],
])('%s and %s are two changes', (one, other) =>
  expect(
    report(
      csv([
        [at(1, 10), 'a', one],
        [at(1, 11), 'b', other],
      ]),
    ),
  ).toMatchObject([{ together: 1, forced: 0 }]),
);

test.each([
  ['CHG0011/CHG0012', 'CHG0011'],
  ['PAY-1 (CHG001)', 'CHG001'],
  ['CHG0011 fix login', 'CHG0011 fix api'],
  ['https://jira.example/browse/PAY-1', 'PAY-1'],
  ['feature/PAY-1-login', 'fix/PAY-1-api'],
  ['MY_APP-1 fix login', 'MY_APP-1 api'],
  ['N/A - see PAY-1', 'PAY-1'],
  ['PR 12', '#12'],
  ['!12 fix', '!12'],
])('%s and %s share a change', (one, other) => {
  const rows = [one, other].map((change, n) => [at(1, 10), `service${n}`, change]);
  expect(report(csv(rows))).toMatchObject([{ together: 1, forced: 1 }]);
});

test('a change that could flag a pair by itself is named, and one that each ships on its own days is not', () => {
  const rows = days(3, (day) => [
    [at(day, 10), 'a', 'misc'],
    [at(day, 11), 'b', 'misc'],
    [at(day, 12), 'a', 'redesign'],
    [at(day + 3, 12), 'b', 'redesign'],
  ]);
  expect(recurringChanges(readDeployLog(Buffer.from(csv([...LOG, ...rows]))))).toEqual(['misc']);
});

test.each([
  ['order history', ['order history']],
  ['order search', ['order', 'search']],
  ['"101,103"', ['order', 'search']],
  ['PR #102', ['order history']],
])('a deployment after %s follows %j', (after, followed) => {
  const rows = ['order', 'order history', 'search', 'a & b'].map((name, n) => [at(1, 10), name, 101 + n]);
  const forced = report(csv([...rows, [at(1, 11), 'web', 'w', after]])).filter((pair) => pair.forced > 0);
  expect(forced.map(({ services }) => services)).toEqual(followed.map((name) => [name, 'web']));
});

test.each([
  ['2026-11-10T15:30:00+09:00[Asia/Seoul]', '2026-11-10T06:30Z'],
  ['2026-11-10 15:30:00 Europe/Berlin', '2026-11-10T14:30Z'],
  ['2026. 11. 10', '2026-11-10T00:00Z'],
  ['2026. 11. 10. 오후 3:00:05', '2026-11-10T15:00:05Z'],
  ['2026년 11월 10일', '2026-11-10T00:00Z'],
  ['2026-11-10 3:00 PM', '2026-11-10T15:00Z'],
  ['2026/11/10 12:05 a.m.', '2026-11-10T00:05Z'],
  ['2026-11-10 01:00:00.250 +0900 KST', '2026-11-09T16:00:00.250Z'],
  ['2026-11-10 23:00:00 -0330 -0330', '2026-11-11T02:30Z'],
  ['2026-11-10T15:00:00Z', '2026-11-10T15:00Z'],
  ['2026-11-10 15:00 UTC+9', '2026-11-10T06:00Z'],
  ['Tue Nov 10 15:00:00 2026', '2026-11-10T15:00Z'],
  ['Tue, 10 Nov 2026 15:00:00 GMT', '2026-11-10T15:00Z'],
  ['November 10, 2026 3:00 PM', '2026-11-10T15:00Z'],
  ['10.11.2026', '2026-11-10T00:00Z'],
  ['11/10/2026', '2026-11-10T00:00Z'],
  ['20261110', '2026-11-10T00:00Z'],
  ['1794322800', '2026-11-10T15:00Z'],
])('reads %s, and keeps its day as written', (text, instant) =>
  expect(timeReader([text, '11/25/2026'])(text)).toMatchObject({ at: Date.parse(instant), day: '2026-11-10' }),
);

test.each([
  [6, 3, { flagged: false, tooFew: false }],
  [5, 3, { flagged: true, tooFew: false }],
  [4, 4, { flagged: false, tooFew: true }],
])('of %i shared days, %i forced', (together, forced, verdict) => {
  const [pair] = report(csv(days(together, (day) => TIES[day <= forced ? 1 : 0](day))));
  expect(pair).toMatchObject({ together, forced, ...verdict });
});

test('counts each rollback of one change, and a JSON list in a cell', () => {
  const again = (day) => [
    [at(day, 10), 'a', 'same', '', 'yes'],
    [at(day, 11), 'b', `b${day}`],
    [at(day, 12), 'a', 'same'],
  ];
  const listed = [
    [at(3, 10), 'b', 'b3'],
    [at(3, 11), 'a', 'a3', '"[""x"",""b""]"'],
  ];
  expect(report(csv([...days(2, again), ...listed]))).toMatchObject([{ together: 3, forced: 3 }]);
});

test('a rollback forces nothing if the other shipped outside it, or if another change replaced it', () => {
  const rows = [
    [at(1, 10), 'b', 'b1'],
    [at(1, 11), 'a', 'a1', '', 'yes'],
    [at(1, 12), 'a', 'a1'],
    [at(2, 10), 'a', 'a2', '', 'yes'],
    [at(2, 11), 'b', 'b2'],
    [at(2, 12), 'a', 'a2-fixed'],
  ];
  expect(pairOf(report(csv(rows)), 'a', 'b')).toMatchObject({ together: 2, forced: 0 });
});

test('a rollback counts though a later one ended first', () => {
  const rows = [
    [at(1, 10), 'a', 'a2'],
    [at(1, 11), 'a', 'a1', '', 'yes'],
    [at(1, 12), 'b', 'b1'],
    [at(1, 13), 'a', 'a2', '', 'yes'],
    [at(1, 14), 'a', 'a2'],
    [at(1, 15), 'a', 'a1'],
  ];
  expect(report(csv(rows))).toMatchObject([{ together: 1, forced: 1 }]);
});

test.each([
  ['time;service;change\n\n2026-03-01;a;1\n03/04/2026;a;2', 'Row 4: cannot read the time "03/04/2026"'],
  ['time,service,change\n2026-02-30,a,1', 'Row 2: cannot read the time "2026-02-30"'],
  ['time,service,change\n10:30,a,1', 'Row 2: cannot read the time "10:30"'],
  ['time,service,change\n2026-03-01,a,N/A', 'No row names a change'],
  ['time,service,change\n,a,1', 'Row 2: it has no time'],
  ['time,service,change\n2026-03-01 13:00 PM,a,1', 'Row 2: cannot read the time'],
  ['time,service,change\n2026-03-01 15:00 KST,a,1', 'Row 2: cannot read the time'],
  ['time,service,change,status\n2026-03-01,a,1,Failed - rolled back', 'Row 2: cannot tell whether the status'],
  [
    'time,service,change,rollback\n2026-03-02,a,X\n2026-03-01,b,1\n2026-03-01,a,X,1',
    'Row 4: a rollback has only a date',
  ],
  ['time,service,change\n13/04/2026,a,1\n04/13/2026,a,2', 'whether the day or the month is first'],
  ['time;service;change\n2026-03-01;a;1,234', 'Row 2: the change "1,234" may be one number or several'],
  ['time,service,change\n2026-03-01,a,1.23E+11', 'rounded by a spreadsheet'],
  ['time,service,change\n2026-03-01,a,[object Object]', 'is an object'],
  ['time,service,change\n2026-03-01,a,"{""id"":1}"', 'is an object'],
  ['{"time":"2026-03-01","service":"a","change":{"title":"Fix"}}', 'Row 1: the change is an object'],
  ['time,service,change,Needed a rollback\n2026-03-01,a,1,yes', 'the column "Needed a rollback" is not known'],
  ['time,service,change,rolled_back_at\n2026-03-01,a,1,', 'the column "rolled_back_at" is not known'],
  ['time,service,change,Prerequisite\n2026-03-01,a,1,b', 'the column "Prerequisite" is not known'],
  ['time,service,change,How it went\n2026-03-01,a,1,Rolled back!', 'Row 2: the column "How it went" says'],
  ['{"time":"2026-03-01","service":"a","change":1,"phase":"ROLLED_BACK"}', 'Row 1: the column "phase" says'],
  ['time,service,change\n2026-03-01,a,111/112', 'the change "111/112" may be one number or several'],
  ['time,service,change\n2026-03-01,a,PAY-11/12', 'may be one number or several'],
  ['time,service,change,Time\n2026-03-01,a,1', 'Row 1: the column time is there twice'],
  ['2026-03-01,a,1\ntime,service,change', 'Row 1: it is a deployment above the headings'],
  ['time,service,change\n2026-03-01,a,"open\n2026-03-02,a,2', 'double quote out of place'],
  [
    'time,service,change,rollback\n2026-03-02,a,1,yes\n2026-03-03,a,1\n2026-03-01,b,2',
    'Row 2: a rollback has only a date',
  ],
  ['{\n"time": "2026-03-01"\n}', 'as `jq -c` does'],
  ['[{"time":"2026-03-01"},', 'starts as a JSON array'],
  ['time,service,change\n2026-03-01,a,fix, again', 'Row 2: it has more cells'],
  ['time,service,change,rolledBack\n2026-03-01,a,1,maybe', 'Row 2: cannot read the rolledBack "maybe"'],
  ['when,service,change', 'lacks time'],
  ['', 'the headings time, service and change'],
  [
    '{"time":"2026-03-01","service":"a","change":1}\n\n{"time":"soon","service":"a","change":2}',
    'Row 3: cannot read the time "soon"',
  ],
  ['[[]]', 'Row 1: a deployment must be a JSON object'],
  [Buffer.from('\ufefftime,service,change', 'utf16le'), 'not text in the encoding UTF-8'],
])('names the fault in %j', (text, message) => {
  expect(() => report(text)).toThrow(message);
});
