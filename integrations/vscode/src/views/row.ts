// A row of a tree, before the editor draws it. Its text is still to be escaped.

import type { Tone } from './summary';

/** What is needed to answer a finding, in whichever worktree or branch it is. */
export interface FindingRef {
  id: string;
  why: string;
  folder: string;
  /** Only where no worktree has it checked out. */
  branch?: string;
}

export interface Row {
  /** The same at the next reading, so that the row stays selected or folded. */
  key: string;
  label: string;
  description?: string;
  tooltip?: string;
  icon?: { name: string; tone: Tone };
  children?: Row[];
  /** The line is from 1. */
  place?: { folder: string; path: string; line: number };
  finding?: FindingRef;
  promise?: { id: string; folder: string };
  /** The shell line that deals with it. */
  next?: string;
}
