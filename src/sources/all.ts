import { aider } from '../agents/aider/source.ts';
import { claudeCode } from '../agents/claude-code/source.ts';
import { cline } from '../agents/cline/source.ts';
import { codex } from '../agents/codex/source.ts';
import { copilot } from '../agents/copilot/source.ts';
import { cursor } from '../agents/cursor/source.ts';
import { dsh } from '../agents/dsh/source.ts';
import { geminiCli } from '../agents/gemini-cli/source.ts';
import { kilo } from '../agents/kilo/source.ts';
import { mimo } from '../agents/mimo/source.ts';
import { opencode } from '../agents/opencode/source.ts';
import { pi } from '../agents/pi/source.ts';
import { qwenCode } from '../agents/qwen-code/source.ts';
import { adr } from './adr/source.ts';
import { docs } from './docs/source.ts';
import { entire } from './entire/source.ts';
import { git } from './git/source.ts';
import { happyMemory } from './happy-memory/source.ts';
import { notes } from './notes/source.ts';
import type { Source } from './source.ts';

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
