import { fileURLToPath } from 'node:url';

/** The path of a file in one of the pinned agents' packages. */
export const installed = (path) => fileURLToPath(new URL(`../node_modules/${path}`, import.meta.url));
