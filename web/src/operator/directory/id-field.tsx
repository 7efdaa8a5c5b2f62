import type { ComponentProps, ReactNode } from 'react';
import { Field } from '../../ui/index.ts';

/** For an ID that goes into a path. A browser would take one or two dots for a step in that path. */
export function IdField(props: ComponentProps<typeof Field>): ReactNode {
  return (
    <Field
      name="id"
      required
      maxLength={128}
      pattern={String.raw`\s*(?!\.\.?\s*$)[^\s\/\\]+\s*`}
      title="No spaces or slashes, and not only dots"
      autoComplete="off"
      autoCapitalize="none"
      {...props}
    />
  );
}
