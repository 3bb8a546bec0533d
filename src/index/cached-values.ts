import type { CachedValue } from './cache/manifest.ts';

/** The small answers that one call got by looking into files. An earlier call's answer serves while its stamp holds. */
export class CachedValues {
  /** What is to be kept for the next call. */
  readonly used = new Map<string, CachedValue>();
  /** Something was looked into that no earlier call knew. */
  hasNew = false;
  private readonly earlier: (key: string, stamp: string) => CachedValue | undefined;
  private readonly beside: CachedValues | undefined;

  /** The answers of `beside` serve too, and are not kept a second time. */
  constructor(earlier: (key: string, stamp: string) => CachedValue | undefined, beside?: CachedValues) {
    this.earlier = earlier;
    this.beside = beside;
  }

  get<T>(key: string, stamp: string, read: () => T): T {
    const known = this.find<T>(key, stamp);
    return known ? known.value : this.set(key, stamp, read());
  }

  async getAsync<T>(key: string, stamp: string, read: () => Promise<T>): Promise<T> {
    const known = this.find<T>(key, stamp);
    return known ? known.value : this.set(key, stamp, await read());
  }

  set<T>(key: string, stamp: string, value: T): T {
    // JSON has no `undefined`, so the value is kept in an object.
    this.used.set(key, [stamp, { value }]);
    this.hasNew = true;
    return value;
  }

  find<T>(key: string, stamp: string): { value: T } | undefined {
    const shared = this.beside?.used.get(key);
    if (shared?.[0] === stamp) return shared[1] as { value: T };
    const used = this.used.get(key);
    const cached = used?.[0] === stamp ? used : this.earlier(key, stamp);
    if (cached?.[0] !== stamp) return undefined;
    this.used.set(key, cached);
    return cached[1] as { value: T };
  }
}
