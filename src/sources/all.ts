import type { Source } from '../readers/source.ts';
import { adr } from './adr/source.ts';
import { aider } from './aider/source.ts';
import { claudeCode } from './claude-code/source.ts';
import { cline } from './cline/source.ts';
import { codex } from './codex/source.ts';
import { copilot } from './copilot/source.ts';
import { cursor } from './cursor/source.ts';
import { docs } from './docs/source.ts';
import { dsh } from './dsh/source.ts';
import { entire } from './entire/source.ts';
import { geminiCli } from './gemini-cli/source.ts';
import { git } from './git/source.ts';
import { happyMemory } from './happy-memory/source.ts';
import { kilo } from './kilo/source.ts';
import { mimo } from './mimo/source.ts';
import { notes } from './notes/source.ts';
import { opencode } from './opencode/source.ts';
import { pi } from './pi/source.ts';
import { qwenCode } from './qwen-code/source.ts';

/** Where two stores keep the same text, the earlier one here speaks for both. MiMo imports the others' history. */
export const SOURCES: Source[] = [
  notes,
  adr,
  happyMemory,
  claudeCode,
  codex,
  opencode,
  kilo,
  dsh,
  mimo,
  geminiCli,
  qwenCode,
  copilot,
  pi,
  cursor,
  cline,
  aider,
  git,
  docs,
  entire,
];
