import type { Peek } from './cache/manifest.ts';

/** The small answers that one call got by looking into files. An earlier call's answer serves while its stamp holds. */
export class Peeks {
  /** What is to be kept for the next call. */
  readonly used = new Map<string, Peek>();
  /** Something was looked into that no earlier call knew. */
  hasNew = false;
  private readonly earlier: (key: string, stamp: string) => Peek | undefined;
  private readonly beside: Peeks | undefined;

  /** The answers of `beside` serve too, and are not kept a second time. */
  constructor(earlier: (key: string, stamp: string) => Peek | undefined, beside?: Peeks) {
    this.earlier = earlier;
    this.beside = beside;
  }

  peek<T>(key: string, stamp: string, read: () => T): T {
    const known = this.recall<T>(key, stamp);
    return known ? known.value : this.remember(key, stamp, read());
  }

  async peekAsync<T>(key: string, stamp: string, read: () => Promise<T>): Promise<T> {
    const known = this.recall<T>(key, stamp);
    return known ? known.value : this.remember(key, stamp, await read());
  }

  remember<T>(key: string, stamp: string, value: T): T {
    // JSON has no `undefined`, so the value is kept in an object.
    this.used.set(key, [stamp, { value }]);
    this.hasNew = true;
    return value;
  }

  recall<T>(key: string, stamp: string): { value: T } | undefined {
    const shared = this.beside?.used.get(key);
    if (shared?.[0] === stamp) return shared[1] as { value: T };
    const peek = this.used.get(key)?.[0] === stamp ? this.used.get(key) : this.earlier(key, stamp);
    if (peek?.[0] !== stamp) return undefined;
    this.used.set(key, peek);
    return peek[1] as { value: T };
  }
}
