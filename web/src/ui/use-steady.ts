import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState, type RefObject } from 'react';

/** Longer than the gap in a slow double tap, and than it takes to see that the screen has changed. */
const STEADY_AFTER_MS = 1200;
const LOOK_EVERY_MS = 200;

interface Sighting {
  label: string;
  isCovered: boolean;
  left: number;
  top: number;
  scrolled: number;
  pageHeight: number;
}

function sightingOf(button: HTMLElement): Sighting {
  const { left, top } = button.getBoundingClientRect();
  return {
    label: button.textContent,
    isCovered: !button.closest('dialog') && document.querySelector('dialog[open]') !== null,
    left,
    top,
    scrolled: scrollY,
    pageHeight: document.documentElement.scrollHeight,
  };
}

function hasChanged(before: Sighting, now: Sighting): boolean {
  if (before.isCovered || now.isCovered || before.label !== now.label) return true;
  // A person who scrolls expects the move. A page that gets shorter scrolls by itself.
  const scrolledByHand = before.pageHeight === now.pageHeight ? now.scrolled - before.scrolled : 0;
  const fall = now.top - before.top;
  return Math.abs(now.left - before.left) > 2 || (Math.abs(fall) > 2 && Math.abs(fall + scrolledByHand) > 2);
}

interface Steadiness {
  isSteady: boolean;
  /** For the moment of a press, which may come before a move has been noticed. */
  isSteadyNow: () => boolean;
}

/**
 * A button is not steady for a moment after it appears, moves, changes its label or comes out from under a dialog.
 * A press in that moment was aimed at whatever was there before.
 */
export function useSteady(button: RefObject<HTMLElement | null>): Steadiness {
  const last = useRef<{ sighting: Sighting; changedAt: number }>(undefined);
  const [isSteady, setSteady] = useState(false);

  function isSteadyNow(): boolean {
    if (!button.current) return false;
    const [before, sighting, now] = [last.current, sightingOf(button.current), performance.now()];
    const changedAt = before && !hasChanged(before.sighting, sighting) ? before.changedAt : now;
    last.current = { sighting, changedAt };
    const steady = now - changedAt >= STEADY_AFTER_MS;
    if (steady !== isSteady) setSteady(steady);
    return steady;
  }

  const look = useEffectEvent(() => void isSteadyNow());
  useLayoutEffect(() => look());
  useEffect(() => {
    const timer = setInterval(() => look(), LOOK_EVERY_MS);
    const resizes = new ResizeObserver(() => look());
    resizes.observe(document.body);
    return () => {
      clearInterval(timer);
      resizes.disconnect();
    };
  }, []);
  return { isSteady, isSteadyNow };
}
