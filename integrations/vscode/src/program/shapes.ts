// The parts of the program's JSON that the extension reads.

export interface Claim {
  text: string;
  verdict: 'supported' | 'contradicted' | 'unknown' | 'unchecked';
  why: string;
  accepted?: boolean;
}

export interface Signal {
  why: string;
  needs_review: boolean;
  inconclusive?: boolean;
  finding?: string;
}

export interface Probe {
  path: string;
  line: number;
  end_line: number;
  kind: string;
  function?: string | null;
  outcome: string;
  whole_suite?: boolean;
}

export interface Verdict {
  status: 'no_contradiction' | 'review_required' | 'insufficient_evidence';
  tree: string;
  base: string;
  claims: Claim[];
  signals: Signal[];
  runs: { command: string; milliseconds: number }[];
  probes?: { parts: Probe[] };
  stale: boolean;
  running: boolean;
  seal: 'sealed' | 'signed' | 'unverified';
}

export interface Finding {
  id: string;
  kind: string;
  /** Its name, such as `edit auth.py`. */
  finding: string;
  why: string;
  evidence: string[];
  path: string | null;
  line?: number;
  in_base?: boolean;
  needs_run: boolean;
  obstacle: string | null;
  unchecked: boolean;
}

export interface Decision {
  via: string;
}

export interface InboxItem {
  kind: string;
  id: string | null;
  repository: string | null;
  worktree: string | null;
  branch: string | null;
  why: string;
  place: string | null;
  note: string | null;
  next: string;
}

export interface Session {
  id: string;
  short_id: string;
  agent: string | null;
  intent: string | null;
  branch: string | null;
  commits: number;
  verdict: string | null;
  settled: boolean;
  cost_usd: number | null;
}

export interface Inbox {
  items: InboxItem[];
  sessions: Session[];
}

export interface ListedPromise {
  id: string;
  title: string;
  parent: string | null;
  result: string;
  detail: string;
  verifiers: { run: string }[];
}

export interface PromiseRun {
  verdict: 'pass' | 'fail' | 'skipped';
  failed: { title: string; detail: string }[];
}

export interface Blame {
  lines: { line: number; author: string; source?: string; session?: string; intent?: string }[];
  sessions: { id: string; agent: string }[];
}
