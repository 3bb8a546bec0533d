export type ErrorCode =
  | 'VALIDATION_ERROR'
  | 'PROTOCOL_ERROR'
  | 'MEMORY_NOT_FOUND'
  | 'STORE_BUSY'
  | 'STORE_ERROR'
  | 'LIMIT_EXCEEDED'
  | 'CLI_NOT_BUILT'
  | 'INTERNAL_ERROR';

export interface ErrorBody {
  code: ErrorCode;
  message: string;
  details: Record<string, unknown>;
}

/** A failure with a public code. Its message names the cause and what to do next. */
export class RecallError extends Error {
  override readonly name = 'RecallError';
  readonly code: ErrorCode;
  readonly details: Record<string, unknown>;

  constructor(code: ErrorCode, message: string, details: Record<string, unknown> = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `code` of a system error, such as `ENOENT`. */
export const systemCodeOf = (error: unknown): string | undefined => (error as { code?: string } | null)?.code;

/** Whether a file-system error only says that nothing is there. */
export const isAbsent = (error: unknown): boolean => ['ENOENT', 'ENOTDIR'].includes(systemCodeOf(error) ?? '');

/** Whether an error is a mistake in this code, and not trouble with what it was given to read. */
export const isBug = (error: unknown): boolean => error instanceof TypeError || error instanceof ReferenceError;

/** The public form of anything thrown. It never holds a stack trace. */
export function errorBody(error: unknown): ErrorBody {
  if (error instanceof RecallError) return { code: error.code, message: error.message, details: error.details };
  const message = `Unexpected failure: ${messageOf(error)}. This is a bug in memory-recall; please report it.`;
  return { code: 'INTERNAL_ERROR', message, details: {} };
}

export const isSystemError = (error: unknown): boolean => error instanceof Error && 'syscall' in error;

export const invalid = (message: string, details: Record<string, unknown> = {}): RecallError =>
  new RecallError('VALIDATION_ERROR', message, details);

/** What a step gives, or the `RecallError` that it throws, as a value. Any other error is a bug, and passes. */
export async function catchRecallError<T>(
  run: () => Promise<T>,
): Promise<{ ok: true; data: T } | { ok: false; error: ErrorBody }> {
  try {
    return { ok: true, data: await run() };
  } catch (error) {
    if (error instanceof RecallError) return { ok: false, error: errorBody(error) };
    throw error;
  }
}
