/** A hash of the code of each source, and of the survey of strays, by name. */
export type PartVersions = Record<string, string | undefined>;

/** Set by the build, from `tools/versions.mjs`. */
declare const CODE_VERSIONS: { index: string; parts: PartVersions } | undefined;

const versions = typeof CODE_VERSIONS === 'object' ? CODE_VERSIONS : { index: 'source', parts: {} };

/** When this changes, the whole cache is rebuilt. */
export const INDEX_VERSION = versions.index;
/** When one of these changes, only that part's units and values are read again. */
export const PART_VERSIONS: PartVersions = versions.parts;
