export { setUp } from '../opencode/set-up.ts';
