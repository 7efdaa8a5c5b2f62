import { Component, type ReactNode } from 'react';
import { ErrorNote } from '../ui/index.ts';

/** Shows a message in place of a screen that failed to draw, where React would leave a blank page. */
export class CrashGuard extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(cause: unknown): { error: Error } {
    return { error: new Error(`This screen failed: ${String(cause)}.`) };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return <ErrorNote error={this.state.error}>Reload the page to try again.</ErrorNote>;
  }
}
