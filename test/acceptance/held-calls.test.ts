import { operator, sql, tiffin, unique } from '../support/stack.ts';

test('an operator lists a held call and releases it, once', async () => {
  const key = unique('payout');
  // No worker knows this name, so only the command changes the call.
  const [{ id }] = await sql(
    'settlement',
    `insert into kit.outside_calls (name, key, idempotency_key, input, trace, held_because, due_at)
     values ('by-pigeon', $1, $1, '{}', '{}', 'The pigeon has not come back.', now() + interval '30 seconds') returning id`,
    [key],
  );
  try {
    const listed = await tiffin('calls');
    expect(listed.stdout).toMatch(
      new RegExp(`settlement +${id} +by-pigeon +${key} .*held: The pigeon has not come back`),
    );
    expect(await tiffin('calls', 'release', id)).toMatchObject({ code: 0 });
    expect(await sql('settlement', 'select round, held_because from kit.outside_calls where id = $1', [id])).toEqual([
      { round: 2, held_because: null },
    ]);
    expect((await operator.get('/api/operator-actions/settlement')).items[0].path).toContain(id);
    expect(await tiffin('calls', 'release', id)).toMatchObject({ code: 1, stderr: expect.stringContaining('is held') });
  } finally {
    await sql('settlement', 'delete from kit.outside_calls where id = $1', [id]);
  }
});
