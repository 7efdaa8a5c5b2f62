import type { ReactNode } from 'react';
import { api, apiUrl, usePaged, type Member } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { PagedTable, Section, Select, words, type Column } from '../../ui/index.ts';
import { IdField } from '../directory/id-field.tsx';

export function Members({ id }: { id: string }): ReactNode {
  const members = usePaged(apiUrl('/api/stores/{id}/members', { id }), { everyMs: 5000 });
  const urlOf = (subject: string) => apiUrl('/api/stores/{id}/members/{subject}', { id, subject });
  const columns: Column<Member>[] = [
    { title: 'Sign-in ID', cell: ({ subject }) => <span className="words">{subject}</span> },
    { title: 'Role', cell: ({ role }) => words(role) },
    {
      title: 'Access',
      cell: ({ subject }) =>
        subject === id ? (
          <small>Permanent</small>
        ) : (
          <Confirm
            label="Remove"
            question={`Remove ${subject}?`}
            submit="Yes, remove"
            kind="danger"
            action={() => api.delete(urlOf(subject))}
          >
            <p>They lose their access to this store within 10 seconds.</p>
          </Confirm>
        ),
    },
  ];
  const add = (
    <Confirm
      label="Add member"
      question="Add a member"
      submit="Save member"
      action={(field) => api.put(urlOf(field('subject')), { role: field('role') as Member['role'] })}
    >
      <IdField
        label="Sign-in ID"
        name="subject"
        hint="The subject of their token. A present member gets the new role."
      />
      <Select label="Role" name="role" hint="Staff work tickets and stock. An owner also sees the money.">
        <option value="staff">Staff</option>
        <option value="owner">Owner</option>
      </Select>
    </Confirm>
  );
  return (
    <Section title="Members" aside={add}>
      <PagedTable
        label="Members"
        list={members}
        columns={columns}
        keyOf={({ subject }) => subject}
        empty="It has none."
      />
    </Section>
  );
}
