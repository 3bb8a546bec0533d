import { existsSync } from 'node:fs';
import type { SourceName } from '../../contract/memory.ts';
import type { Settings } from '../../project/settings.ts';
import type { Import } from './catalog.ts';

const SOURCE_OF: Record<string, SourceName | undefined> = { cc: 'claude-code', codex: 'codex', opencode: 'opencode' };
const INJECTED =
  /^\s*(?:<[a-z]+[-_][\w-]+[ >]|# AGENTS\.md instructions|Caveat: The messages below|\[Request interrupted)/;

/** Whether an import is read from MiMo's copy: only once the original is gone, and never if its source is off. */
export function keepsImport({ tool, path }: Import, { off }: Settings): boolean {
  const source = SOURCE_OF[tool];
  return !source || !(off.includes(source) || existsSync(path));
}

/** An imported user message, or nothing if it is context that its host injected: the import loses that mark. */
export const importedText = (text: string): string => (INJECTED.test(text) ? '' : text);
