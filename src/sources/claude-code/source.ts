import { join, resolve } from 'node:path';
import { expandHome } from '../../project/environment.ts';
import { type Census, emptyCensus, reportCensus } from '../../readers/jsonl/places.ts';
import { jsonlUnit } from '../../readers/jsonl/unit.ts';
import type { Scan, Source } from '../../readers/source.ts';
import { claimOn, type Folder, findFolders } from './folders.ts';
import { addMemories } from './memories.ts';
import { findMemoryStores } from './memory-stores.ts';
import { transcriptFormat } from './transcript.ts';

/** Claude Code's transcripts and auto-memory. */
export const claudeCode: Source = {
  name: 'claude-code',
  discover(scan: Scan): void {
    const { variables, home } = scan.environment;
    if (variables.CLAUDE_CODE_SESSION_ID) scan.asking(variables.CLAUDE_CODE_SESSION_ID);
    const config = resolve(expandHome(variables.CLAUDE_CONFIG_DIR || join(home, '.claude'), scan.environment));
    const projects = join(config, 'projects');
    const census = emptyCensus();
    const folders = findFolders(scan, projects, census);
    for (const folder of folders) addTranscripts(scan, folder, census);
    reportCensus(scan, projects, 'transcript', census);
    for (const store of findMemoryStores(scan, config, folders)) addMemories(scan, store);
  },
};

// A transcript that names no directory goes with its folder, so that a damaged one is reported.
function addTranscripts(scan: Scan, folder: Folder, census: Census): void {
  const claim = claimOn(folder);
  for (const { path, stem, stamp, created, directory, wanted } of folder.transcripts) {
    if (wanted || (!directory && (claim || scan.allProjects))) {
      scan.add(jsonlUnit({ path, stamp, created, directory: directory || claim }, () => transcriptFormat(stem)));
      census.taken++;
    } else census[directory ? 'others' : 'unplaced']++;
  }
}
