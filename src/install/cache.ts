import { join } from 'node:path';
import { cacheHome, type Environment } from '../project/environment.ts';

/** The cache in its usual place. One that the user placed with RECALL_CACHE_DIR is theirs to remove. */
export const cacheFolder = (environment: Environment): string => join(cacheHome(environment), 'memory-recall');
