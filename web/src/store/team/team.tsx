import type { ReactNode } from 'react';
import { api, apiUrl, FieldFaults, useApi, type ApiUrl, type Member } from '../../api/index.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { Checkbox, Field, Loaded, Section, words } from '../../ui/index.ts';

const RIGHTS: Record<Member['role'], string> = {
  staff: 'Staff work tickets and stock, and open or close the store. They see no money.',
  owner: 'An owner also sees the money, decides where it is paid, and changes the menu, profile, team and systems.',
};

const urlOf = (id: string, subject: string): ApiUrl<'/api/stores/{id}/members/{subject}'> =>
  apiUrl('/api/stores/{id}/members/{subject}', { id, subject });

/** The same request changes a member's role, which adding them again must not do unasked. */
function faultOf(subject: string, role: Member['role'], members: Member[]): string | undefined {
  if (!/^(?!\.\.?$)[^\s/\\]+$/.test(subject)) return 'This must be an ID, which has no space or slash.';
  const known = members.find((member) => member.subject === subject);
  return known && known.role !== role ? 'They are already in the team. Change their role in the list.' : undefined;
}

function AddMember({ storeId, members }: { storeId: string; members: Member[] }): ReactNode {
  async function add(field: (name: string) => string): Promise<unknown> {
    const [subject, role] = [field('subject'), field('role') as Member['role']];
    const text = faultOf(subject, role, members);
    if (text) throw new FieldFaults([{ field: 'subject', text }]);
    return api.put(urlOf(storeId, subject), { role });
  }
  return (
    <Confirm
      steady
      kind="primary"
      label="Add someone"
      question="Add someone to the team"
      submit="Add them"
      action={add}
    >
      <Field
        label="Their ID"
        name="subject"
        required
        maxLength={128}
        autoComplete="off"
        autoCapitalize="none"
        spellCheck={false}
        hint="They see it when they sign in, under “Join a store”. Copy it exactly: nothing checks whose it is."
      />
      {Object.entries(RIGHTS).map(([role, rights]) => (
        <Checkbox
          key={role}
          type="radio"
          name="role"
          value={role}
          defaultChecked={role === 'staff'}
          label={words(role)}
          hint={rights}
        />
      ))}
    </Confirm>
  );
}

function MemberEntry({ storeId, member, isMe }: { storeId: string; member: Member; isMe: boolean }): ReactNode {
  const { subject, role } = member;
  const isFounder = subject === storeId;
  const other = role === 'owner' ? 'staff' : 'owner';
  const who = isMe ? 'yourself' : subject;
  return (
    <div className="row entry" role="group" aria-label={subject}>
      <p>
        <strong>{subject}</strong> {isMe && '(you)'}
        <small>{isFounder ? "Always an owner, since this is the store's own ID" : words(role)}</small>
      </p>
      {!isFounder && (
        <>
          {/* If the role changes while the question is open, the question closes rather than ask the opposite. */}
          <Confirm
            key={role}
            steady
            label={`Make ${other}`}
            question={`Make ${who} ${other === 'owner' ? 'an owner' : 'staff'}?`}
            submit="Yes, change the role"
            action={() => api.put(urlOf(storeId, subject), { role: other })}
          >
            <p>{RIGHTS[other]}</p>
          </Confirm>
          <Confirm
            steady
            kind="danger"
            label="Remove"
            question={`Remove ${who} from the team?`}
            submit="Yes, remove"
            action={() => api.delete(urlOf(storeId, subject))}
          >
            <p>
              The store leaves {isMe ? 'your' : 'their'} screens within seconds. Its API keys and webhooks go on
              working, whoever made them.
            </p>
          </Confirm>
        </>
      )}
    </div>
  );
}

export function Team({ storeId, subject }: { storeId: string; subject: string }): ReactNode {
  const query = useApi(apiUrl('/api/stores/{id}/members', { id: storeId }), { everyMs: 5000 });
  return (
    <Loaded query={query}>
      {({ items }) => (
        <Section title="Team" className="listing" aside={<AddMember storeId={storeId} members={items} />}>
          <div className="card stack">
            {items.map((member) => (
              <MemberEntry key={member.subject} storeId={storeId} member={member} isMe={member.subject === subject} />
            ))}
          </div>
        </Section>
      )}
    </Loaded>
  );
}
