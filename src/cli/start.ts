/** The `recall` program. `cue` runs around every tool of an agent, so it starts without the other commands. */
export async function main(argv: string[]): Promise<void> {
  const isCue = argv[0] === 'cue' && !argv.includes('--help') && !argv.includes('-h');
  if (isCue) return (await import('./cue.ts')).startCue(argv);
  return (await import('./main.ts')).main(argv);
}
