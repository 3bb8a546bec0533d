import { CannotResume } from '../sources/source.ts';
import type { SessionEvent, Step } from './events.ts';

type Range = [from: number, to: number];

/** What a read that starts in the middle of a log knows of the part before. */
export interface BranchState {
  withdrawn: Range[];
  /** The last record, unless it lies on an abandoned branch. */
  last?: string | undefined;
}

/** A typed prompt and the records under it. */
interface Branch {
  start: number;
  parent: Branch | undefined;
}

/**
 * Finds the stretches of a log that the person took back. In a tree, those are the prompts that the latest prompt does
 * not descend from. Only a whole read knows every record, so a rewind to before a resumed read throws `CannotResume`.
 */
export class Branches {
  private readonly isResumed: boolean;
  private readonly root: Branch = { start: 0, parent: undefined };
  private readonly branches = [this.root];
  private readonly nodes = new Map<string, { branch: Branch | undefined; position: number }>();
  private readonly prompts: number[] = [];
  private rewound: Range[];
  private last: string | undefined;
  private isTree = false;
  private hasForked = false;

  constructor(earlier?: BranchState) {
    this.isResumed = earlier !== undefined;
    this.rewound = earlier?.withdrawn ?? [];
    this.last = earlier?.last;
    if (earlier?.last) this.nodes.set(earlier.last, { branch: this.root, position: 0 });
  }

  add({ node, parent, events }: Step, position: number): void {
    let branch = parent === undefined ? this.current : this.branchAt(parent);
    for (const event of events) {
      if (event.type === 'rewind') this.rewind(event, position);
      if (event.type === 'prompt') this.prompts.push(position);
    }
    if (parent !== undefined && events.some(({ type }) => type === 'prompt')) {
      if (!branch) throw new CannotResume();
      this.hasForked ||= branch !== this.current;
      branch = { start: position, parent: branch };
      this.branches.push(branch);
    }
    if (!node) return;
    this.nodes.set(node, { branch, position: this.nodes.get(node)?.position ?? position });
    this.last = branch === this.current ? node : undefined;
  }

  /** Ranges of positions, ends included. */
  withdrawn(): Range[] {
    if (!this.hasForked) return this.rewound;
    const live = new Set<Branch>();
    for (let branch: Branch | undefined = this.current; branch; branch = branch.parent) live.add(branch);
    const abandoned = this.branches.flatMap((branch, at): Range[] => {
      const next = this.branches[at + 1];
      return next && !live.has(branch) ? [[branch.start, next.start - 1]] : [];
    });
    return [...this.rewound, ...abandoned];
  }

  state(): BranchState {
    return { withdrawn: this.withdrawn(), last: this.last };
  }

  private get current(): Branch {
    return this.branches.at(-1) ?? this.root;
  }

  // A parent that the log lacks shows nothing, and neither does a log in which no record names another.
  private branchAt(parent: string | null): Branch | undefined {
    const known = parent === null ? undefined : this.nodes.get(parent);
    this.isTree ||= known !== undefined;
    if (known || this.isResumed) return known?.branch;
    return parent === null && this.isTree ? this.root : this.current;
  }

  private rewind({ to }: Extract<SessionEvent, { type: 'rewind' }>, position: number): void {
    const from = 'node' in to ? this.nodes.get(to.node)?.position : this.prompts.at(-to.promptsAgo);
    if (!from && this.isResumed) throw new CannotResume();
    const start = from ?? ('node' in to ? undefined : this.prompts[0]);
    if (start === undefined) return;
    this.prompts.length = this.prompts.findLastIndex((prompt) => prompt < start) + 1;
    this.rewound = [...this.rewound, [start, position]];
  }
}
