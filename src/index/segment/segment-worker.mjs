// Starts `worker.ts` when the sources run unbuilt, since on Node 20 a thread does not inherit tsx.
// The build puts the bundled `worker.ts` under this name.
import { register } from 'tsx/esm/api';

register();
await import('./worker.ts');
