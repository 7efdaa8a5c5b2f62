import type { ReactNode } from 'react';

export default function OperatorApp(): ReactNode {
  return <h1>Operator</h1>;
}
