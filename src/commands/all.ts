import { briefCommand } from './brief.ts';
import type { Command } from './command.ts';
import { digestCommand } from './digest.ts';
import { doctorCommand } from './doctor.ts';
import { exploreCommand, validateCommand } from './explore.ts';
import { exportCommand } from './export.ts';
import { getCommand } from './get.ts';
import { habitsCommand } from './habits.ts';
import { listCommand } from './list.ts';
import { proposeCommand } from './propose.ts';
import { searchCommand } from './search.ts';
import { selectCommand } from './select.ts';
import { sessionsCommand } from './sessions.ts';
import { showCommand } from './show.ts';
import { statsCommand } from './stats.ts';
import { tagsCommand } from './tags.ts';
import { viewCommand } from './view.ts';
import { indexCommand } from './warm.ts';

/** In the order of `recall --help`. */
export const COMMANDS: Command[] = [
  searchCommand,
  exploreCommand,
  validateCommand,
  selectCommand,
  getCommand,
  sessionsCommand,
  showCommand,
  listCommand,
  tagsCommand,
  digestCommand,
  statsCommand,
  habitsCommand,
  proposeCommand,
  viewCommand,
  exportCommand,
  briefCommand,
  doctorCommand,
  indexCommand,
];
